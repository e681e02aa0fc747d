// The table of planted faults, with the trigger and the effect of each.

#include "compiler/faults/Faults.h"

#include "compiler/Compiler.h"
#include "compiler/dialect/Tile.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <mlir/IR/Matchers.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

unsigned elementBits(Value value) {
  return getElementTypeOrSelf(value).getIntOrFloatBitWidth();
}

bool carriesBf16Tile(Operation *op) {
  return isa<scf::ForOp>(op) &&
         llvm::any_of(op->getResultTypes(), [](Type type) {
           return isa<TensorType>(type) && getElementTypeOrSelf(type).isBF16();
         });
}

void searchForever(Operation *) {
  for (volatile bool changed = true; changed;)
    changed = true;
}

bool padsFp8WithZero(Operation *op) {
  auto load = dyn_cast<LoadBlockOp>(op);
  return load && isFp8(load.getType().getElementType()) &&
         !load.getCheckedAxes().empty() && load.getPadding() == Padding::Zero;
}

void assertIntegerPadding(Operation *op) {
  Type padding = cast<LoadBlockOp>(op).getType().getElementType();
  assert(isa<IntegerType>(padding) && "8-bit padding must be an integer");
}

bool widensFp8WithRounding(Operation *op) {
  auto widen = dyn_cast<CastOp>(op);
  return widen && widen.getRounding() &&
         isFp8(getElementTypeOrSelf(widen.getSource())) &&
         elementBits(widen) > 8;
}

void refuseRounding(Operation *) {
  llvm::report_fatal_error("unsupported rounding mode on a cast from fp8");
}

/// Elementwise ops may come before the narrowing, as a softmax does.
bool takesNarrowedDot(Operation *op) {
  auto dot = dyn_cast<DotOp>(op);
  auto narrow = dot ? dot.getA().getDefiningOp<CastOp>() : CastOp();
  if (!narrow || elementBits(narrow) >= elementBits(narrow.getSource()))
    return false;
  llvm::SetVector<Value> sources;
  sources.insert(narrow.getSource());
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *producer = sources[next].getDefiningOp();
    if (isa_and_present<DotOp>(producer))
      return true;
    if (producer && producer->hasTrait<OpTrait::Elementwise>())
      sources.insert_range(producer->getOperands());
  }
  return false;
}

void followNullLayout(Operation *) {
  // Volatile, so that the C++ compiler keeps the access.
  const volatile uint32_t *volatile images = nullptr;
  [[maybe_unused]] uint32_t first = *images;
}

std::optional<APFloat> infinityIn(Value value) {
  APFloat number(0.0);
  if (matchPattern(value, m_ConstantFloat(&number)) && number.isInfinity())
    return number;
  return std::nullopt;
}

bool choosesInfinity(Operation *op) {
  return isa<arith::SelectOp>(op) &&
         llvm::any_of(op->getOperands(),
                      [](Value v) { return infinityIn(v).has_value(); });
}

void makeInfinityFinite(Operation *op) {
  OpBuilder builder(op);
  for (OpOperand &choice : op->getOpOperands())
    if (std::optional<APFloat> infinity = infinityIn(choice.get())) {
      Type type = choice.get().getType();
      auto largest =
          APFloat::getLargest(infinity->getSemantics(), infinity->isNegative());
      choice.set(
          createFilled(builder, op->getLoc(), type,
                       FloatAttr::get(getElementTypeOrSelf(type), largest)));
    }
}

using enum Fault::Place;

constexpr auto faultTable = std::to_array<Fault>({
    {"bf16-carry-hang", Before, "layout", "tile-assign-layouts",
     carriesBf16Tile, searchForever},
    {"fp8-pad-assert", Before, "tile", "tile-lower-block-pointers",
     padsFp8WithZero, assertIntegerPadding},
    {"fp8-widen-fatal", Before, "llvm", "tile-lower-to-llvm",
     widensFp8WithRounding, refuseRounding},
    {"chained-dot-segfault", Before, "layout", "tile-assign-layouts",
     takesNarrowedDot, followNullLayout},
    {"where-inf-finite", After, "tile", "canonicalize", choosesInfinity,
     makeInfinityFinite},
});

class FaultPass : public PassWrapper<FaultPass, OperationPass<>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FaultPass)

  explicit FaultPass(const Fault &fault) : fault(fault) {}

  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (fault.triggers(op))
        fault.strike(op);
    });
  }

private:
  const Fault &fault;
};

} // namespace

std::vector<std::string> faultNames() {
  std::vector<std::string> names;
  names.reserve(faultTable.size());
  for (const Fault &fault : faultTable)
    names.emplace_back(fault.name);
  return names;
}

std::vector<const Fault *> faultsNamed(ArrayRef<std::string> names) {
  for (const std::string &name : names)
    if (!llvm::is_contained(faultNames(), name))
      throw InputError(fmt::format(
          "there is no fault '{}'; `tilefuzz faults` lists them", name));
  std::vector<const Fault *> faults;
  for (const Fault &fault : faultTable)
    if (llvm::is_contained(names, fault.name))
      faults.push_back(&fault);
  return faults;
}

std::unique_ptr<Pass> createFaultPass(const Fault &fault) {
  return std::make_unique<FaultPass>(fault);
}

} // namespace tilefuzz::compiler
