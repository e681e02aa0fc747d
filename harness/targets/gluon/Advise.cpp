// Draws a Plan for each op. Each program has habits of its own, so that a bug
// in one kind of layout leaves most programs free to show others.

#include "harness/targets/gluon/Advise.h"

#include "harness/emit/Contention.h"
#include "harness/targets/gluon/Draw.h"
#include "harness/targets/gluon/Plan.h"

namespace tilefuzz::harness::gluon {

using namespace program;

namespace {

/// Unpadded. Several buffers, and a conversion's own, must fit in any GPU.
constexpr int64_t mostSharedBytes = 16 * 1024;

class Adviser {
public:
  Adviser(const Program &program, Arch arch, uint64_t seed)
      : program(program), machine{arch, program.launch.warps},
        random(seed, /*stream=*/0x61756F6E) {}

  void advise(Op &op, bool keepsMost) {
    const Shape shape = subjectOf(program, op);
    if (shape.empty() || (keepsMost && random.chance(0.9)))
      return;
    Plan plan;
    // These take the random layout of an operand, or of a user.
    using enum OpForm;
    bool needsOwn =
        !isElementwise(op.form()) && !isLoop(op) &&
        !llvm::is_contained({Const, Range, Splat, Expand, Broadcast, AddPtr},
                            op.form());
    if (op.kind == OpKind::Dot)
      adviseDot(op, plan);
    else if (op.kind == OpKind::Scan)
      plan.layout = drawLayout(random, Layout::Kind::Blocked, shape, machine);
    else if (llvm::is_contained({Reduce, ArgReduce, Combine}, op.form()) &&
             !isDaring)
      plan.layout = drawLayout(random, pick(unscatteredKinds), shape, machine);
    else if ((isAtomic(op.kind) || op.kind == OpKind::Split) && !isDaring)
      plan.layout = layoutWithoutCopies(shape);
    else if (op.kind != OpKind::Hint && random.chance(needsOwn ? 0.9 : density))
      plan.layout = layoutFor(shape);
    for (int tries = 4; op.kind == OpKind::Split && plan.layout &&
                        !holdsPairs(*plan.layout) && tries-- > 0;)
      plan.layout = layoutWithoutCopies(shape);
    if (machine.arch >= 100 && canWorkInPairs(program, op) &&
        random.chance(pairing)) {
      plan.inPairs = true;
      plan.layout = drawLayout(random, Layout::Kind::Blocked, shape, machine);
    }
    bool isAccess = emit::accessesMemory(op) && !isAtomic(op.kind);
    if (random.chance(inferring))
      plan.infer = isAccess && random.chance(0.5) ? "coalesced" : "auto";
    if (isAccess && random.chance(caching))
      plan.policy = pick<std::string>({"l1", "l2", "prefetch"});
    bool isLoad = throughPointers(op.kind) == OpKind::Load;
    if (canPassThroughShared(program, op) &&
        happens(isLoad ? 4 * sharing : sharing, shape))
      advisePassage(program.typeOf(op.result()), isLoad, plan);
    setPlan(op, plan);
  }

private:
  const Program &program;
  const Machine machine;
  Random random;
  const double density = pick(std::vector{0.05, 0.2, 0.6});
  const double sharing = pick(std::vector{0.0, 0.03, 0.08, 0.15});
  const double indexing = pick(std::vector{0.0, 0.3, 0.7});
  const double inferring = pick(std::vector{0.0, 0.0, 0.0, 0.2, 0.9});
  const double pairing = pick(std::vector{0.0, 0.0, 0.6});
  const double caching = pick(std::vector{0.0, 0.0, 0.0, 0.5});
  const std::vector<Layout::Kind> kinds = some(std::vector{
      Layout::Kind::Blocked, Layout::Kind::Linear, Layout::Kind::Slice,
      Layout::Kind::Mma, Layout::Kind::Operand});
  const std::vector<SharedLayout::Kind> sharedKinds =
      some(std::vector{SharedLayout::Kind::Swizzled, SharedLayout::Kind::Nvmma,
                       SharedLayout::Kind::Padded, SharedLayout::Kind::Linear});
  /// Whether it does what is valid, but fails so often in some release that it
  /// would hide the rest of most programs.
  const bool isDaring = random.chance(0.15);
  /// In these, the lanes along one axis are neighbours.
  const std::vector<Layout::Kind> unscatteredKinds = {
      Layout::Kind::Blocked, Layout::Kind::Mma, Layout::Kind::Operand};
  std::map<Shape, Layout> latest;

  template <typename Item>
  Item pick(const std::vector<Item> &items) {
    return items[random.below(items.size())];
  }

  /// At least one.
  template <typename Item>
  std::vector<Item> some(const std::vector<Item> &items) {
    std::vector<Item> chosen = {pick(items)};
    for (Item item : items)
      if (random.chance(0.4))
        chosen.push_back(item);
    return chosen;
  }

  /// Converting a large tile takes long to compile, so it is done less often.
  bool happens(double chance, const Shape &shape) {
    double perThread =
        double(elementCount(shape)) / (machine.warps << laneBits);
    return random.chance(chance * std::min(16 / perThread, 1.0));
  }

  /// Often the same as before, so that runs of ops need no conversion.
  Layout layoutFor(const Shape &shape) {
    if (!latest.contains(shape) || happens(0.5, shape))
      latest[shape] = drawLayout(random, pick(kinds), shape, machine);
    return latest[shape];
  }

  /// No thread holds an element twice.
  Layout layoutWithoutCopies(const Shape &shape) {
    Layout layout = drawLayout(random, Layout::Kind::Linear, shape, machine);
    std::erase(layout.registerBases, Numbers(shape.size()));
    return layout;
  }

  void adviseDot(const Op &op, Plan &plan) {
    const Shape &shape = program.typeOf(op.result()).shape;
    int64_t products = elementCount(shape) * depthOfDot(program, op) /
                       (machine.warps << laneBits);
    DType dtype = subjectDType(program, op);
    bool needsFma =
        dtype == DType::F64 ||
        (dtype == DType::F32 && op.attributes.precision != Precision::Tf32);
    bool isLarge = shape.size() == 2 && shape[0] >= 64 && machine.warps >= 4;
    bool hasTensorMemory = machine.arch >= 100 && machine.arch < 120;
    if (needsFma || (products <= 512 && random.chance(0.2))) {
      plan.layout = drawLayout(random, Layout::Kind::Blocked, shape, machine);
    } else if (!isLarge || !(machine.arch->hasWgmma || hasTensorMemory) ||
               random.chance(0.2)) {
      plan.layout = drawMma(random, 2, shape, machine.warps);
    } else {
      plan.layout = hasTensorMemory ? Layout{.kind = Layout::Kind::TensorMemory,
                                             .sizes = {drawPower(random, 6, 7),
                                                       drawPower(random, 4, 8)}}
                                    : drawMma(random, 3, shape, machine.warps);
      plan.isAsync = !hasTensorMemory && random.chance(0.5);
      for (int side = random.chance(0.4); side < 2; ++side)
        plan.factors.push_back(drawSharedLayout(
            random, SharedLayout::Kind::Nvmma,
            program.typeOf(op.operands[side]), /*isDaring=*/false));
    }
  }

  void advisePassage(const Type &tile, bool isLoad, Plan &plan) {
    int64_t room = mostSharedBytes / (tile.elements() * byteSize(tile.dtype));
    if (room == 0 || (tile.elements() == 1 && !isDaring))
      return;
    if (random.chance(0.25))
      plan.slot = static_cast<int>(std::min(random.between(1, 3), room - 1));
    if (tile.rank() > 1 && random.chance(0.25))
      plan.view.order = drawOrder(random, tile.rank());
    else if (random.chance(0.2))
      plan.view.shape = drawShares(
          random, tile.elements(),
          Shape(static_cast<size_t>(random.between(1, 3)), tile.elements()));
    Shape read = tile.shape;
    int axis = static_cast<int>(random.below(std::min(tile.rank(), 4)));
    if (plan.view.shape.empty() && read[axis] > 1 && random.chance(0.4)) {
      plan.halves = axis;
      read[axis] /= 2;
    }
    plan.via =
        drawSharedLayout(random, pick(sharedKinds), bufferOf(plan.view, tile),
                         isDaring && random.chance(0.5));
    plan.reload = layoutFor(read);
    if (random.chance(indexing))
      plan.write = pick<std::string>({"bits", "scatter", "exchange", "add"});
    if (!plan.halves && random.chance(indexing))
      plan.read = "gather";
    if (!plan.write.empty() || !plan.read.empty())
      plan.along = axis;
    bool isPadded = plan.via->kind == SharedLayout::Kind::Padded;
    plan.isAsync |= isLoad && byteSize(tile.dtype) >= 4 &&
                    (isDaring || !isPadded) && random.chance(0.7);
  }
};

} // namespace

void addLayouts(Program &program, Arch arch, uint64_t seed) {
  bool hasLayouts = false;
  walk(program.body,
       [&](const Op &op) { hasLayouts |= planOf(op).layout.has_value(); });
  Adviser adviser(program, arch, seed);
  walk(program.body, [&](Op &op) { adviser.advise(op, hasLayouts); });
}

} // namespace tilefuzz::harness::gluon
