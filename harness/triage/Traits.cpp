// Sorts ops into families, and dtypes into classes.

#include "harness/triage/Traits.h"

#include "program/Advice.h"
#include "program/Analysis.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness {

using namespace program;

/// Empty for an op that only carries a bug.
static std::string familyOf(const Op &op) {
  using enum OpKind;
  switch (op.form()) {
  case OpForm::Reduce:
    return "reduce";
  case OpForm::ArgReduce:
    return "argmax";
  case OpForm::Atomic:
    return "atomic";
  case OpForm::Compare:
    return "";
  default:
    break;
  }
  bool isCarrier = llvm::is_contained(
      {Const,   ProgramId, Range,      Splat,      Expand, Broadcast, Transpose,
       Reshape, Flip,      Join,       Split,      Add,    Sub,       Mul,
       And,     Or,        AddPtr,     Load,       Store,  BlockPtr,  Advance,
       Dot,     LoadBlock, StoreBlock, Descriptor, For,    While,     If},
      op.kind);
  return isCarrier ? "" : std::string(name(op.kind));
}

std::string classOf(std::string_view feature) {
  std::optional<DType> dtype = dtypeNamed(feature);
  if (!dtype)
    return "";
  int bits = bitWidth(*dtype);
  return isFloat(*dtype) ? fmt::format("f{}", bits)
                         : fmt::format("i{}", std::max(bits, 16));
}

static bool isAddend(const std::vector<const Op *> &defining, ValueId value) {
  const Op *op = defining[value];
  while (op && op->kind == OpKind::Splat)
    op = defining[op->operands[0]];
  return op && !(op->kind == OpKind::Const && op->attributes.literal == 0);
}

/// Each line of MLIR has its op's name first, or after its results.
static Features opsIn(const Source &source) {
  static const llvm::Regex op("^ *(%[^=]*= )?([a-z_]+\\.[a-z_0-9.]+)");
  Features names = {source.language};
  llvm::SmallVector<llvm::StringRef> match;
  for (llvm::StringRef line : llvm::split(source.text, '\n'))
    if (op.match(line, &match))
      names.insert(match[2].str());
  return names;
}

Traits Traits::of(const Program &program) {
  static constexpr auto selecting = std::to_array<llvm::StringRef>(
      {"pad.nan", "scan.reverse", "for.nested", "for.flatten", "for.unroll",
       "for.specialize", "where.inf", "dot.batch", "ctas", "dot_scaled.pack",
       "descriptor.host"});
  Traits traits;
  if (program.source)
    return {.settings = opsIn(*program.source)};
  for (const std::string &feature : features(program)) {
    if (llvm::is_contained(selecting, feature))
      traits.settings.insert(feature);
    traits.present.insert(classOf(feature));
  }
  std::vector<const Op *> defining = definitions(program);
  std::set<const Op *> inCombiner;
  walk(program.body, [&](const Op &op) {
    traits.present.insert(familyOf(op));
    if (maskOf(op) || !op.attributes.checkedAxes.empty())
      traits.settings.emplace(writesMemory(op) ? guardedStore : guardedLoad);
    // Each kind of shared layout computes its addresses in its own way.
    if (llvm::StringRef buffer = adviceOf(op, AdviceKind::Via); !buffer.empty())
      traits.settings.insert("via " + buffer.take_while(llvm::isAlnum).str());
    if (op.kind == OpKind::For || op.kind == OpKind::While)
      traits.frames.emplace("loop");
    if (op.kind == OpKind::Dot || op.kind == OpKind::If)
      traits.frames.emplace(name(op.kind));
    if (op.kind == OpKind::Dot)
      traits.hasAddend |= isAddend(defining, op.operands[2]);
    if (op.form() == OpForm::Combine || op.form() == OpForm::Scan)
      walk(op.regions[0], [&](const Op &inner) { inCombiner.insert(&inner); });
  });
  for (const Op *op : countedOps(program))
    if (!inCombiner.contains(op))
      traits.subjects.insert(familyOf(*op));
  traits.subjects.erase("");
  traits.present.erase("");
  return traits;
}

int depthOf(const Program &program) {
  int depth = 1;
  walk(program.body, [&](const Op &op) {
    int own = op.attributes.loop.stages;
    if (op.kind == OpKind::For)
      depth = std::max(depth, own != 0 ? own : program.launch.stages);
  });
  return depth;
}

Program withDepth(Program program, int depth) {
  bool statesOwn = false;
  walk(program.body, [&](Op &op) {
    if (op.attributes.loop.stages == 0)
      return;
    statesOwn = true;
    op.attributes.loop.stages = depth;
  });
  if (!statesOwn || program.launch.stages > 1)
    program.launch.stages = depth;
  return program;
}

} // namespace tilefuzz::harness
