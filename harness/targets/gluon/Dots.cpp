// What each unit takes, by the PTX ISA and by Triton's verifiers.

#include "harness/targets/gluon/Dots.h"

namespace tilefuzz::harness::gluon {

using namespace program;

/// Every instruction of the tensor cores spans so many bytes along K.
static constexpr int64_t depthBytes = 32;

static bool suitsTensorCores(const Op &dot, DType dtype, Arch arch) {
  return arch >= 80 && dtype != DType::F64 &&
         (dtype != DType::F32 || dot.attributes.precision == Precision::Tf32);
}

/// Only factors of 16 bits may be contiguous along M or N. The default is the
/// widest swizzle along K.
static SharedLayout bufferFor(const Type &factor, int side,
                              const SharedLayout *wanted) {
  bool alongK = side == 1;
  if (wanted && wanted->kind == SharedLayout::Kind::Nvmma &&
      wanted->swizzleBytes != 0 && fit(*wanted, factor) &&
      (wanted->isTransposed == alongK || bitWidth(factor.dtype) == 16))
    return *wanted;
  return {.kind = SharedLayout::Kind::Nvmma,
          .swizzleBytes = std::min<int64_t>(
              factor.shape[1 - side] * byteSize(factor.dtype), 128),
          .isTransposed = alongK};
}

/// The layout of an accumulator for a unit that reads shared memory.
static std::optional<Layout> fitAsynchronous(Layout layout, const Shape &shape,
                                             DType dtype,
                                             const Machine &machine) {
  if (shape.size() != 2 || shape[0] < 64 || shape[1] < 8)
    return std::nullopt;
  if (layout.kind == Layout::Kind::TensorMemory) {
    layout.sizes = {std::min(layout.sizes[0], shape[0]),
                    std::min(layout.sizes[1], shape[1])};
    bool fits = machine.arch >= 100 && machine.arch < 120 && isFloat(dtype) &&
                llvm::is_contained({4, 8}, machine.warps) &&
                layout.sizes[1] >= 16;
    return fits ? std::optional(layout) : std::nullopt;
  }
  std::optional<Layout> fitted = fit(layout, shape, machine);
  if (!fitted || !fitted->isMma(3) || 16 * fitted->warps[0] > shape[0] ||
      8 * fitted->warps[1] > shape[1])
    return std::nullopt;
  // PTX ISA, wgmma.mma_async: for integers, the shapes end at 224 columns.
  int64_t widest = isFloat(dtype) ? 256 : 128;
  fitted->sizes = {
      16, std::min({layout.sizes[1], shape[1] / fitted->warps[1], widest}),
      depthBytes / byteSize(dtype)};
  return fitted;
}

static Layout plainMma(const Shape &shape, int warps) {
  Shape tiles = shape;
  tiles.back() = std::max<int64_t>(tiles.back() / 8, 1);
  tiles.end()[-2] = std::max<int64_t>(tiles.end()[-2] / 16, 1);
  Numbers along(shape.size(), 1);
  for (; warps > 1; warps /= 2) {
    auto *longest = llvm::max_element(tiles);
    along[longest - tiles.begin()] *= 2;
    *longest = std::max<int64_t>(*longest / 2, 1);
  }
  return mmaLayout(along);
}

DotPlan planDot(const Program &program, const Op &dot, const Plan &plan,
                Arch arch) {
  const Machine machine = {arch, program.launch.warps};
  const Shape &shape = program.typeOf(dot.result()).shape;
  DType dtype = subjectDType(program, dot);
  std::optional<Layout> layout =
      plan.layout ? fit(*plan.layout, shape, machine) : std::nullopt;
  bool isBlocked = layout && layout->kind == Layout::Kind::Blocked;
  if (isBlocked || !suitsTensorCores(dot, dtype, arch))
    // An f64 holds any sum of products of i8 exactly.
    return {isBlocked ? *layout : plainLayout(shape, machine.warps),
            dtype == DType::F64 || dtype == DType::I8 ? DType::F64
                                                      : DType::F32};

  std::optional<Layout> large;
  if (plan.layout && depthOfDot(program, dot) * byteSize(dtype) >= depthBytes)
    large = fitAsynchronous(*plan.layout, shape, dtype, machine);
  if (!large)
    return {layout && layout->isMma(2) ? *layout
                                       : plainMma(shape, machine.warps),
            isFp8(dtype) && !arch->hasFp8 ? DType::F16 : dtype};

  const std::vector<SharedLayout> &wanted = plan.factors;
  DotPlan chosen = {*large, dtype};
  if (wanted.size() != 1 || !large->isMma(3))
    chosen.buffers[0] = bufferFor(program.typeOf(dot.operands[0]), 0,
                                  wanted.size() == 2 ? &wanted[0] : nullptr);
  chosen.buffers[1] = bufferFor(program.typeOf(dot.operands[1]), 1,
                                wanted.empty() ? nullptr : &wanted.back());
  return chosen;
}

} // namespace tilefuzz::harness::gluon
