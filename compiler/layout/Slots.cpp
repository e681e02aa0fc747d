// Swizzles, and the matching of layouts to wide accesses.

#include "compiler/layout/Slots.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::compiler {
namespace {

constexpr unsigned wordBytes = 4, bankBytes = 128;
constexpr size_t matrixRowBits = 3;

/// Whether nothing else disturbs the run of `length` slots, which as many
/// images as it has bits are known to step through.
bool isAlignedRun(const Layout &placed, uint32_t length) {
  auto isInside = [&](uint32_t image) { return image % length != 0; };
  return size_t(llvm::count_if(placed.registers.images, isInside) +
                llvm::count_if(placed.threads().images, isInside)) ==
         bitsOf(length - 1).size();
}

/// The bit of a register's number whose image is `slot`, or else 0.
uint32_t registerBitFor(const Layout &placed, uint32_t slot) {
  const auto &images = placed.registers.images;
  const auto *found = llvm::find(images, slot);
  return found == images.end() ? 0 : 1U << (found - images.begin());
}

/// Four lanes in a row share a matrix row, and each takes a word of it.
std::optional<MatrixRead> planStraight(const Layout &placed, uint32_t packed) {
  llvm::ArrayRef<uint32_t> lanes = placed.lanes.images;
  MatrixRead plan{.isTransposed = false};
  for (uint32_t slot : bitsOf(packed - 1))
    plan.registerBits.push_back(registerBitFor(placed, slot));
  if (llvm::is_contained(plan.registerBits, 0U) || lanes[0] != packed ||
      lanes[1] != 2 * packed)
    return std::nullopt;
  plan.rows.images.assign(lanes.begin() + 2, lanes.end());
  return plan;
}

/// Eight groups of lanes share a matrix row, and a word spans two rows.
std::optional<MatrixRead> planTransposed(const Layout &placed) {
  llvm::ArrayRef<uint32_t> lanes = placed.lanes.images;
  if (placed.registers.images.empty() ||
      !llvm::equal(lanes.drop_front(2), bitsOf(7)))
    return std::nullopt;
  return MatrixRead{
      true, {1}, {{placed.registers.images[0], lanes[0], lanes[1]}}};
}

} // namespace

LinearMap swizzledSlots(llvm::ArrayRef<int64_t> shape, unsigned fastestAxis,
                        unsigned elementBytes) {
  uint32_t line = axisBits(shape, fastestAxis);
  uint32_t elements = rowMajorStrides(shape)[0] * shape[0];
  llvm::SmallVector<uint32_t, 8> order = bitsOf(line);
  llvm::SmallVector<uint32_t, 8> rows = bitsOf((elements - 1) ^ line);
  order.append(rows);
  LinearMap slots = LinearMap::ranking(order);
  // Rows that share their 128 bytes are in different banks already.
  uint32_t chunk = widestAccess / elementBytes;
  rows.truncate(std::min(rows.size(), matrixRowBits));
  for (uint32_t row : rows)
    if (slots(row) * elementBytes >= bankBytes)
      slots.images[llvm::countr_zero(row)] |= std::exchange(chunk, 2 * chunk);
  return slots;
}

llvm::SmallVector<uint32_t, 8> runBits(const Layout &placed,
                                       unsigned elementBytes) {
  llvm::SmallVector<uint32_t, 8> bits;
  for (uint32_t slot : bitsOf(widestAccess / elementBytes - 1)) {
    uint32_t bit = registerBitFor(placed, slot);
    if (bit == 0 || !isAlignedRun(placed, 2 * slot))
      break;
    bits.push_back(bit);
  }
  return bits;
}

std::optional<MatrixRead> planMatrixRead(const Layout &placed,
                                         unsigned elementBytes) {
  if (elementBytes > wordBytes ||
      !isAlignedRun(placed, widestAccess / elementBytes))
    return std::nullopt;
  std::optional<MatrixRead> plan =
      planStraight(placed, wordBytes / elementBytes);
  if (!plan && elementBytes == 2)
    plan = planTransposed(placed);
  if (!plan)
    return std::nullopt;
  for (uint32_t bit : bitsOf(placed.registers.size() - 1))
    if (plan->rows.size() < warpSize &&
        !llvm::is_contained(plan->registerBits, bit)) {
      plan->registerBits.push_back(bit);
      plan->rows.images.push_back(placed.registers(bit));
    }
  return plan;
}

} // namespace tilefuzz::compiler
