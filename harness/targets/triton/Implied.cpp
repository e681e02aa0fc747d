// Peels one op at a time off each operand, for as long as the rules give the
// same types without it.

#include "harness/targets/triton/Implied.h"

#include "program/Advice.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace tilefuzz::harness::triton {

using namespace program;

namespace {

int kindOf(DType dtype) { return isFloat(dtype) ? 2 : dtype != DType::I1; }

/// Nothing where releases document different rules: fp8, and f16 with bf16.
std::optional<DType> promote(DType x, DType y) {
  if (isFp8(x) || isFp8(y))
    return std::nullopt;
  if (kindOf(x) != kindOf(y))
    return kindOf(x) > kindOf(y) ? x : y;
  if (bitWidth(x) != bitWidth(y))
    return bitWidth(x) > bitWidth(y) ? x : y;
  if (x != y && isFloat(x))
    return std::nullopt;
  return isUnsigned(x) ? x : y;
}

class Peeler {
public:
  Peeler(const Program &program, llvm::ArrayRef<const Op *> defining,
         const Op &op, bool isOnlyStored)
      : program(program), defining(defining), op(op),
        isOnlyStored(isOnlyStored) {
    for (ValueId operand : op.operands)
      written.push_back({operand});
  }

  llvm::SmallVector<Written, 4> run() {
    for (size_t index = written.size(); index-- > 0;)
      if (llvm::count(op.operands, op.operands[index]) == 1)
        while (std::optional<Written> peeled = peel(index)) {
          Written before = std::exchange(written[index], *peeled);
          if (impliesTheRest())
            continue;
          written[index] = before;
          break;
        }
    return written;
  }

private:
  const Program &program;
  llvm::ArrayRef<const Op *> defining;
  const Op &op;
  bool isOnlyStored;
  llvm::SmallVector<Written, 4> written;

  bool asks(AdviceKind kind) const { return !adviceOf(op, kind).empty(); }
  DType dtypeOf(const Written &operand) const {
    return program.typeOf(operand.value).dtype;
  }
  DType wantedAt(size_t index) const {
    return program.typeOf(op.operands[index]).dtype;
  }
  bool isKept(size_t index) const {
    return dtypeOf(written[index]) == wantedAt(index);
  }

  std::optional<Written> peel(size_t index) const {
    const Op *source = defining[written[index].value];
    if (!source || written[index].isNumber)
      return std::nullopt;
    if (source->kind == OpKind::Const) {
      if (!asks(AdviceKind::Numbers) || !isKept(index) ||
          wantedAt(index) == DType::I1 || isFp8(wantedAt(index)))
        return std::nullopt;
      return Written{written[index].value, true};
    }
    bool spreads =
        source->kind == OpKind::Splat || source->kind == OpKind::Broadcast ||
        (source->kind == OpKind::Expand && source->attributes.axis == 0);
    bool converts = source->kind == OpKind::Cast && isKept(index) &&
                    source->attributes.rounding == Rounding::Unstated;
    if ((spreads && asks(AdviceKind::Shapes)) ||
        (converts && asks(AdviceKind::DTypes)))
      return Written{source->operands[0]};
    return std::nullopt;
  }

  bool broadcastsToResult() const {
    const Shape &wanted = program.typeOf(op.result()).shape;
    Shape shape;
    for (const Written &operand : written) {
      if (operand.isNumber)
        continue;
      const Shape &own = program.typeOf(operand.value).shape;
      if (own.size() > shape.size())
        shape.insert(shape.begin(), own.size() - shape.size(), 1);
      for (auto [extent, other] :
           llvm::zip(llvm::reverse(shape), llvm::reverse(own)))
        extent = std::max(extent, other);
    }
    return shape == wanted;
  }

  /// Whether a number that stands alone gets the dtype of its constant, or for
  /// a float at least its value.
  bool survivesAlone(const Written &number) const {
    if (!isFloat(dtypeOf(number)))
      return true;
    double value = decodeFloat(dtypeOf(number),
                               defining[number.value]->attributes.literal);
    auto single = static_cast<float>(value);
    return std::isnan(value) ||
           (single == value && std::fpclassify(single) != FP_SUBNORMAL);
  }

  bool hasItsDTypeAlone(const Written &number) const {
    return DTypeSet{DType::I32, DType::F32}.contains(dtypeOf(number)) &&
           survivesAlone(number);
  }

  /// Of the last two operands.
  bool promotes() const {
    Written x = written.end()[-2], y = written.back();
    DType wanted = wantedAt(written.size() - 1);
    if (x.isNumber && y.isNumber)
      return op.kind == OpKind::Where && hasItsDTypeAlone(x) &&
             hasItsDTypeAlone(y);
    if (x.isNumber)
      std::swap(x, y);
    if (dtypeOf(x) == wanted && dtypeOf(y) == wanted)
      return true;
    // Triton refuses to divide integers of unlike signs, in so many words.
    if ((op.kind == OpKind::Div || op.kind == OpKind::Rem) &&
        !isFloat(wanted) &&
        (isUnsigned(dtypeOf(x)) != isUnsigned(dtypeOf(y)) ||
         kindOf(dtypeOf(x)) != kindOf(dtypeOf(y))))
      return false;
    if (y.isNumber)
      return kindOf(dtypeOf(x)) < kindOf(wanted) && hasItsDTypeAlone(y);
    // An integer with a bf16 is documented to give a bf16, and gives an f32.
    // Where that is stored at once it stays in sight, and spoils nothing else.
    if (wanted == DType::BF16 && !isOnlyStored)
      return false;
    return promote(dtypeOf(x), dtypeOf(y)) == wanted;
  }

  /// The pointers stay as they are, and the data is cast to what they hold.
  bool suitsAccess() const {
    size_t data = op.kind == OpKind::Load ? 2 : 1, mask = 3 - data;
    if (written[0].value != op.operands[0] ||
        (mask < written.size() && !isKept(mask)))
      return false;
    if (data >= written.size())
      return true;
    if (written[data].isNumber)
      return survivesAlone(written[data]);
    return isKept(data) ||
           (wantedAt(data) != DType::I1 && !isFp8(wantedAt(data)) &&
            !isFp8(dtypeOf(written[data])));
  }

  bool impliesTheRest() const {
    if (op.kind == OpKind::Load || op.kind == OpKind::Store)
      return suitsAccess();
    if (op.kind == OpKind::AddPtr)
      return isKept(1) && broadcastsToResult();
    if (op.kind == OpKind::Where)
      return !isFp8(wantedAt(1)) && isKept(0) && promotes() &&
             broadcastsToResult();
    // Promotion is documented for operators, and these two are functions.
    if (op.kind == OpKind::Min || op.kind == OpKind::Max)
      return isKept(0) && isKept(1) && promotes() && broadcastsToResult() &&
             llvm::all_of(written, [&](const Written &each) {
               return !each.isNumber || hasItsDTypeAlone(each);
             });
    return (op.form() == OpForm::Binary || op.form() == OpForm::Compare) &&
           !isLibrary(op.kind) && promotes() && broadcastsToResult();
  }
};

} // namespace

llvm::SmallVector<Written, 4>
writtenOperands(const Program &program, llvm::ArrayRef<const Op *> defining,
                const Op &op, bool isOnlyStored) {
  return Peeler(program, defining, op, isOnlyStored).run();
}

} // namespace tilefuzz::harness::triton
