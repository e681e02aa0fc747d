// Names each op in a few ways, and states how the named ops are related.

#include "harness/triage/Facts.h"

#include "program/Advice.h"
#include "program/Analysis.h"
#include "program/edit/Graph.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace tilefuzz::harness {
namespace {

using namespace program;
using Names = llvm::SmallVector<std::string, 4>;

bool onlySpreads(const Op &op) {
  return llvm::is_contained({OpKind::Splat, OpKind::Expand, OpKind::Broadcast},
                            op.kind);
}

/// Whether a compiler gives its operands and its result one layout.
bool isPlain(const Op &op) { return isElementwise(op.form()); }

class Survey {
public:
  explicit Survey(const Program &program) : program(program), graph(program) {
    for (const std::string &feature : features(program))
      facts[feature];
    addLaunch();
    for (const Op *op : countedOps(program))
      counted.insert(op);
    addBlock(program.body, {});
  }

  Facts facts;

private:
  const Program &program;
  Graph graph;
  llvm::DenseSet<const Op *> counted;

  void add(const std::string &fact, llvm::ArrayRef<const Op *> ops) {
    llvm::append_range(facts[fact], ops);
  }

  /// Two such facts make a range.
  void addBounds(std::string_view what, int64_t value,
                 llvm::ArrayRef<int64_t> bounds,
                 llvm::ArrayRef<const Op *> ops = {}) {
    for (int64_t bound : bounds)
      add(fmt::format("{} {} {}", what, value < bound ? "<" : ">=", bound),
          ops);
  }

  void addLaunch() {
    addBounds("warps", program.launch.warps, {2, 4, 8});
    addBounds("stages", program.launch.stages, {2, 3});
    addBounds("ctas", program.launch.ctas, {4});
    for (const std::string &pass : program.skippedPasses)
      facts["without " + pass];
  }

  void nameLoop(const Op &op, Names &names) const {
    const LoopOptions &options = op.attributes.loop;
    int stages = options.stages != 0 ? options.stages : program.launch.stages;
    for (auto [isSet, option] :
         {std::pair(options.specialize, "for.specialize"),
          {options.flatten, "for.flatten"},
          {options.unroll != 1, "for.unroll"},
          {op.kind == OpKind::For && stages > 1, "for.pipelined"}})
      if (isSet)
        names.emplace_back(option);
  }

  void nameConstant(const Op &op, Names &names) const {
    DType dtype = program.typeOf(op.result()).dtype;
    Bits bits = op.attributes.literal;
    double value = isFloat(dtype) ? decodeFloat(dtype, bits) : 1;
    if (bits == 0)
      names.emplace_back("const.zero");
    else if (value == 0)
      names.emplace_back("const.negative-zero");
    else if (!std::isfinite(value))
      names.emplace_back("const.not-finite");
  }

  /// From the vaguest on, as `cast`, `cast.f16` and `cast.f16.f64`.
  Names namesOf(const Op &op) const {
    std::string kind(name(op.kind));
    Names names = {kind};
    // The first word of a layout is its kind.
    for (const auto &[advice, text] : op.attributes.advice)
      names.push_back(
          fmt::format("{} with {} {}", kind, featureOf(advice),
                      llvm::StringRef(text).take_while(llvm::isAlnum).str()));
    if (isLoop(op))
      nameLoop(op, names);
    if (isLoop(op) || op.kind == OpKind::If ||
        (op.operands.empty() && op.results.empty()))
      return names;
    std::string typed =
        fmt::format("{}.{}", kind, name(subjectDType(program, op)));
    names.push_back(typed);
    if (op.kind == OpKind::Const)
      nameConstant(op, names);
    if (op.kind == OpKind::Cast)
      names.push_back(
          fmt::format("{}.{}", typed, name(program.typeOf(op.result()).dtype)));
    if (maskOf(op))
      names.push_back(kind + ".mask");
    if (isLoad(op))
      names.emplace_back(readsEdges(op) ? "edge values" : "usual values");
    return names;
  }

  bool readsEdges(const Op &load) const {
    return llvm::any_of(graph.bufferOf(load.operands[0]).recipes,
                        [](const Recipe &recipe) {
                          return recipe.kind == Recipe::Kind::Edges;
                        });
  }

  void addShapes(const Op &op) {
    if (isPlain(op) || (!op.regions.empty() && !hasCombiner(op)) ||
        op.operands.empty())
      return;
    std::string kind(name(op.kind));
    const Type &first = program.typeOf(op.operands[0]);
    if (isDot(op.kind)) {
      const Shape &shape = program.typeOf(op.result()).shape;
      for (auto [axis, extent] : {std::pair("M", shape[shape.size() - 2]),
                                  {"N", shape.back()},
                                  {"K", depthOfDot(program, op)}})
        addBounds(fmt::format("{} {}", kind, axis), extent, {16, 32, 64, 128},
                  &op);
    } else if (!first.isScalar()) {
      add(fmt::format("{} of rank {}", kind, first.rank()), &op);
      addBounds(kind + " elements", first.elements(), {32, 256, 4096}, &op);
      addBounds(kind + " row", first.shape.back(), {2, 8, 64}, &op);
      if (op.attributes.axis < first.rank())
        addBounds(kind + " axis", first.shape[op.attributes.axis], {2}, &op);
      if (!isAccess(op))
        add(fmt::format("{} along {} of {}", kind, op.attributes.axis,
                        first.rank()),
            &op);
    }
  }

  /// Follows `value` back to the ops that make it: through spreading and
  /// carrying, and for `~>` through plain ops too.
  void addProducers(const Op &user, const Names &uses, ValueId value,
                    bool isDirect, llvm::DenseSet<ValueId> &seen) {
    if (!seen.insert(value).second)
      return;
    const Op *maker = graph.definition(value);
    bool passesOn = !maker || onlySpreads(*maker) || isLoop(*maker) ||
                    maker->kind == OpKind::If;
    if (maker && !onlySpreads(*maker) && (isDirect || !isPlain(user)))
      for (const std::string &made : namesOf(*maker))
        for (const std::string &use : uses) {
          if (isDirect)
            add(made + " > " + use, {maker, &user});
          if (!isPlain(user) && (!isPlain(*maker) || made.starts_with("cast")))
            add(made + " ~> " + use, {maker, &user});
        }
    if (passesOn || (isPlain(*maker) && !isPlain(user)))
      for (ValueId source : graph.sources(value))
        addProducers(user, uses, source, isDirect && passesOn, seen);
  }

  void addFlow(const Op &op) {
    for (auto [index, operand] : llvm::enumerate(op.operands)) {
      const Type &type = program.typeOf(operand);
      if (!type.isNumber() || (type.isScalar() && !isPlain(op)))
        continue;
      Names uses = {std::string(name(op.kind))};
      if (isDot(op.kind))
        uses.push_back(fmt::format("{}#{}", name(op.kind), index));
      llvm::DenseSet<ValueId> seen;
      addProducers(op, uses, operand, /*isDirect=*/true, seen);
    }
  }

  void addCarries(const Op &op) {
    for (ValueId result : op.results) {
      const Type &type = program.typeOf(result);
      const char *what = type.isBlockPointer() ? "a block pointer"
                         : type.isDescriptor() ? "a descriptor"
                         : type.isPointer()    ? "pointers"
                         : type.isScalar()     ? "a scalar"
                                               : "a tile";
      add(fmt::format("{} carries {}", name(op.kind), what), &op);
    }
    if (isLoop(op))
      addTrails(op);
  }

  /// One carried value may take what another had on the trip before.
  void addTrails(const Op &op) {
    const Carries loop(op);
    for (auto [index, next] : llvm::enumerate(loop.next))
      for (auto [other, carried] : llvm::enumerate(loop.carried))
        if (next == carried && index != other) {
          add("a carried value trails another", &op);
          if (loop.initial[index] == loop.initial[other])
            add("a carried value trails its alias", &op);
        }
  }

  void addBlock(const Block &block, llvm::ArrayRef<const Op *> around) {
    for (const Op &op : block.ops) {
      if (!counted.contains(&op) && op.kind != OpKind::Descriptor)
        continue;
      for (const std::string &each : namesOf(op))
        add(each, &op);
      addShapes(op);
      addFlow(op);
      for (const Op *outer : around)
        for (const std::string &frame : namesOf(*outer))
          add(fmt::format("{} in {}", name(op.kind), frame), {outer, &op});
      if (op.regions.empty())
        continue;
      if (!hasCombiner(op))
        addCarries(op);
      llvm::SmallVector<const Op *> inside(around);
      inside.push_back(&op);
      for (const Block &region : op.regions)
        addBlock(region, inside);
    }
  }
};

} // namespace

Facts factsOf(const Program &program) {
  return std::move(Survey(program).facts);
}

} // namespace tilefuzz::harness
