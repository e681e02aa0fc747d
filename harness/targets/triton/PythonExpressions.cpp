// Writes constants and ops as Python that relies on no implicit promotion.

#include "harness/targets/triton/PythonExpressions.h"

#include "harness/targets/triton/Spellings.h"
#include "program/Analysis.h"
#include "program/Spelling.h"

#include <cmath>

namespace tilefuzz::harness::triton {

using namespace program;

namespace {

std::string_view python(DType dtype) { return namesOf(dtype).python; }

template <typename Range>
std::string tuple(const Range &items) {
  return fmt::format("({}{})", fmt::join(items, ", "),
                     std::size(items) == 1 ? "," : "");
}

std::string to(DType dtype) { return fmt::format(".to({})", python(dtype)); }

std::string bitcastTo(DType dtype) {
  return fmt::format(".to({}, bitcast=True)", python(dtype));
}

DType integerAsWideAs(DType dtype) {
  return *dtypeNamed(fmt::format("i{}", bitWidth(dtype)));
}

std::string literal(DType dtype, Bits bits) {
  if (dtype == DType::I1)
    return bits ? "True" : "False";
  if (isInteger(dtype))
    return formatElement(dtype, bits);
  double value = decodeFloat(dtype, bits);
  if (!std::isfinite(value))
    return fmt::format("float(\"{}\")", formatElement(dtype, bits));
  // Triton reads a narrower float through f32, so it gets all of its digits.
  std::string digits = bitWidth(dtype) < 32 ? fmt::format("{}", value)
                                            : formatElement(dtype, bits);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0"
                                                         : digits;
}

/// `tl.full` fails on some fp8 values, so such a constant is cast from f32.
/// That would saturate an infinity, and not every release casts a scalar.
bool needsBits(const Type &type, Bits bits) {
  return isFp8(type.dtype) &&
         (type.isScalar() || !std::isfinite(decodeFloat(type.dtype, bits)));
}

/// The operands that Triton takes as plain numbers. Only so does it see that a
/// step is negative.
llvm::ArrayRef<ValueId> indexOperands(const Op &op) {
  llvm::ArrayRef<ValueId> operands = op.operands;
  if (op.kind == OpKind::For)
    return operands.take_front(3);
  if (picksRows(op.kind))
    return operands.take_back();
  if (op.form() == OpForm::StoreDesc)
    return operands.drop_front(2);
  bool isWindow = llvm::is_contained(
      {OpKind::BlockPtr, OpKind::Advance, OpKind::Descriptor, OpKind::LoadDesc},
      op.kind);
  return isWindow ? operands.drop_front() : operands.take_front(0);
}

} // namespace

std::string pythonLiteral(DType dtype, Bits bits) {
  return literal(dtype, bits);
}

PythonExpressions::PythonExpressions(const Program &source,
                                     const Dialect &dialect)
    : Listing(source, repertoireOf(Route::Python, dialect), 4),
      dialect(dialect), defining(definitions(program)),
      namedUses(program.values.size()), alone(emit::standingAlone(program)) {
  walk(program.body, [&](const Op &op) {
    for (ValueId operand : op.operands)
      ++namedUses[operand];
    for (ValueId operand : indexOperands(op))
      --namedUses[operand];
    for (const Block &region : op.regions)
      for (ValueId yielded : region.yields)
        ++namedUses[yielded];
  });
}

void PythonExpressions::defineScalar(const std::string &name,
                                     const std::string &integer, DType dtype) {
  if (dialect.fullOfAnyType)
    return line("{} = tl.full((), {}, {})", name, integer, python(dtype));
  // An assignment makes a tensor, of a type that fits the number.
  line("{} = {}", name, integer);
  line("{0} = {0}{1}", name, to(dtype));
}

void PythonExpressions::printConstant(const Op &op, std::string_view more) {
  const Type &type = typeOf(op.result());
  const std::string &name = names[op.result()];
  if (type == Type() && namedUses[op.result()] == 0)
    return;
  Bits bits = op.attributes.literal;
  bool takesDetour = isFp8(type.dtype) && !alone.contains(op.result());
  bool byBits = takesDetour && needsBits(type, bits);
  constexpr DTypeSet common = {DType::I32, DType::F16, DType::F32};
  bool isCommon = bits == 0 || common.contains(type.dtype);
  if (!dialect.fullOfAnyType && (type.isScalar() || byBits || !isCommon))
    return printConstantWithoutFull(name, type, bits);

  DType written = takesDetour ? DType::F32 : type.dtype;
  std::string number = literal(type.dtype, bits);
  std::string suffix = takesDetour ? to(type.dtype) : "";
  if (byBits) {
    suffix = fmt::format("{}  # {}", bitcastTo(type.dtype), number);
    written = integerAsWideAs(type.dtype);
    number = literal(written, bits);
  }
  line("{} = tl.full({}, {}, {}{}){}", name, tuple(type.shape), number,
       python(written), more, suffix);
}

void PythonExpressions::printConstantWithoutFull(const std::string &name,
                                                 const Type &type, Bits bits) {
  DType raw = integerAsWideAs(type.dtype);
  defineScalar(name, literal(raw, bits), raw);
  if (raw != type.dtype)
    line("{0} = {0}{1}  # {2}", name, bitcastTo(type.dtype),
         literal(type.dtype, bits));
  if (!type.isScalar())
    line("{0} = tl.broadcast_to({0}, {1})", name, tuple(type.shape));
}

std::vector<std::string>
PythonExpressions::numbers(llvm::ArrayRef<ValueId> values) const {
  std::vector<std::string> items;
  for (ValueId value : values) {
    const Op *op = defining[value];
    items.push_back(op && op->kind == OpKind::Const
                        ? literal(DType::I32, op->attributes.literal)
                        : names[value]);
  }
  return items;
}

std::string PythonExpressions::indices(llvm::ArrayRef<ValueId> values) const {
  return tuple(numbers(values));
}

const std::string &PythonExpressions::operand(const Op &op,
                                              size_t index) const {
  return names[op.operands[index]];
}

std::string PythonExpressions::expression(const Op &op) const {
  const Attributes &attributes = op.attributes;
  switch (op.form()) {
  case OpForm::ProgramId:
    return fmt::format("tl.program_id({})", attributes.axis);
  case OpForm::Range:
    return fmt::format("tl.arange({}, {})", attributes.start,
                       attributes.start + typeOf(op.result()).shape[0]);
  case OpForm::Splat:
  case OpForm::Broadcast:
    return fmt::format("tl.broadcast_to({}, {})", operand(op, 0),
                       tuple(typeOf(op.result()).shape));
  case OpForm::Expand:
    return expand(op);
  case OpForm::Transpose:
    return transpose(op);
  case OpForm::Reshape:
    return fmt::format("tl.reshape({}, {})", operand(op, 0),
                       tuple(typeOf(op.result()).shape));
  case OpForm::Join:
  case OpForm::Split:
    return fmt::format("tl.{}({})", name(op.kind), list(op.operands));
  case OpForm::Flip:
  case OpForm::Gather:
    return fmt::format("tl.{}({}, {})", name(op.kind), list(op.operands),
                       attributes.axis);
  case OpForm::Hint:
    return hint(op);
  case OpForm::Unary:
  case OpForm::Binary:
  case OpForm::Ternary:
  case OpForm::Compare:
  case OpForm::Reduce:
  case OpForm::ArgReduce:
    return arithmetic(op);
  case OpForm::Where:
    return where(op);
  case OpForm::Cast:
    return cast(op);
  case OpForm::Bitcast:
    return operand(op, 0) + bitcastTo(typeOf(op.result()).dtype);
  case OpForm::AddPtr:
    return fmt::format("{} + {}", operand(op, 0), operand(op, 1));
  case OpForm::Load:
  case OpForm::LoadBlock:
    return load(op);
  case OpForm::Store:
  case OpForm::StoreBlock:
    return store(op);
  case OpForm::Atomic:
    return atomic(op);
  case OpForm::Barrier:
    return "tl.debug_barrier()";
  case OpForm::Assume:
    return fmt::format("tl.assume({})", operand(op, 0));
  case OpForm::Histogram:
    return fmt::format("tl.histogram({}, {}{})", operand(op, 0),
                       typeOf(op.result()).shape[0], accessOptions(op));
  case OpForm::Sort:
    return sort(op);
  case OpForm::Random:
    return fmt::format("tl.{}({})", name(op.kind), list(op.operands));
  case OpForm::BlockPtr:
    return blockPointer(op);
  case OpForm::Advance:
    return fmt::format("tl.advance({}, {})", operand(op, 0),
                       indices(indexOperands(op)));
  case OpForm::Descriptor:
    return descriptor(op);
  case OpForm::LoadDesc:
  case OpForm::StoreDesc:
    return descriptorAccess(op);
  case OpForm::Dot:
    return dot(op);
  case OpForm::DotScaled:
    return scaledDot(op);
  case OpForm::Const:
  case OpForm::Combine:
  case OpForm::Scan:
  case OpForm::For:
  case OpForm::While:
  case OpForm::If:
    break;
  }
  llvm_unreachable("constants and ops with regions are statements");
}

std::string PythonExpressions::expand(const Op &op) const {
  std::vector<std::string_view> slices(typeOf(op.result()).rank(), ":");
  slices[op.attributes.axis] = "None";
  return fmt::format("{}[{}]", operand(op, 0), fmt::join(slices, ", "));
}

std::string PythonExpressions::transpose(const Op &op) const {
  if (llvm::ArrayRef(op.attributes.order).equals({1, 0}))
    return fmt::format("tl.trans({})", operand(op, 0));
  return fmt::format("tl.permute({}, {})", operand(op, 0),
                     tuple(op.attributes.order));
}

std::string PythonExpressions::hint(const Op &op) const {
  const Attributes &promise = op.attributes;
  std::string call =
      fmt::format("tl.multiple_of({}, {})", operand(op, 0), promise.multiple);
  if (promise.contiguous == 1)
    return promise.multiple == 1 ? operand(op, 0) : call;
  return fmt::format("tl.max_contiguous({}, {})", call, promise.contiguous);
}

std::string PythonExpressions::arithmetic(const Op &op) const {
  if (isLibrary(op.kind))
    return fmt::format("libdevice.{}({})", libraryFunction(op.kind),
                       list(op.operands));
  DType dtype = subjectDType(program, op);
  std::string second = op.operands.size() > 1
                           ? operand(op, 1)
                           : std::to_string(op.attributes.axis);
  std::string call =
      fmt::format(fmt::runtime(spellingOf(op.kind).python.of(dtype)),
                  operand(op, 0), second, names[op.operands.back()]);
  // Which of these widen a narrow dtype depends on the release.
  bool mayWiden = op.form() == OpForm::Reduce || op.form() == OpForm::Ternary ||
                  op.kind == OpKind::Min || op.kind == OpKind::Max;
  return mayWiden && bitWidth(dtype) < 32 ? call + to(dtype) : call;
}

std::string PythonExpressions::sort(const Op &op) const {
  const Type &type = typeOf(op.result());
  std::string call =
      op.kind == OpKind::TopK
          ? fmt::format("tl.topk({}, {})", operand(op, 0), type.shape.back())
          : fmt::format("tl.sort({}{})", operand(op, 0),
                        op.attributes.reverse ? ", descending=True" : "");
  // Both may call `tl.max`, which widens.
  return bitWidth(type.dtype) < 32 ? call + to(type.dtype) : call;
}

std::string PythonExpressions::where(const Op &op) const {
  DType dtype = typeOf(op.result()).dtype;
  if (!isFp8(dtype) || dialect.fp8Where)
    return fmt::format("tl.where({})", list(op.operands));
  return fmt::format("tl.where({0}, {1}{3}, {2}{3}){4}", operand(op, 0),
                     operand(op, 1), operand(op, 2), bitcastTo(DType::I8),
                     bitcastTo(dtype));
}

std::string PythonExpressions::cast(const Op &op) const {
  bool truncates = op.attributes.rounding == Rounding::TowardZero;
  return fmt::format("{}.to({}{})", operand(op, 0),
                     python(typeOf(op.result()).dtype),
                     truncates ? ", fp_downcast_rounding=\"rtz\"" : "");
}

std::string PythonExpressions::accessOptions(const Op &op) const {
  std::string options;
  if (std::optional<ValueId> mask = maskOf(op))
    options += ", mask=" + names[*mask];
  if (std::optional<ValueId> other = otherOf(op))
    options += ", other=" + names[*other];
  if (!op.attributes.checkedAxes.empty())
    options += ", boundary_check=" + tuple(op.attributes.checkedAxes);
  if (op.attributes.padding != Padding::None)
    options +=
        fmt::format(", padding_option=\"{}\"", name(op.attributes.padding));
  return options;
}

std::string PythonExpressions::load(const Op &op) const {
  bool isBoolean = subjectDType(program, op) == DType::I1;
  return fmt::format("tl.load({}{}){}", operand(op, 0), accessOptions(op),
                     isBoolean ? to(DType::I1) : "");
}

std::string PythonExpressions::store(const Op &op) const {
  bool isBoolean = subjectDType(program, op) == DType::I1;
  return fmt::format("tl.store({}, {}{}{})", operand(op, 0), operand(op, 1),
                     isBoolean ? to(DType::I8) : "", accessOptions(op));
}

std::string PythonExpressions::atomic(const Op &op) const {
  return fmt::format("{}({}, {}{}{}, sem=\"{}\")",
                     spellingOf(op.kind).python.integers, operand(op, 0),
                     op.kind == OpKind::AtomicCas ? operand(op, 2) + ", " : "",
                     operand(op, 1), accessOptions(op), semanticsOf(op));
}

std::string PythonExpressions::blockPointer(const Op &op) const {
  const BlockPtrOperands window(op);
  return fmt::format("tl.make_block_ptr({}, shape={}, strides={}, "
                     "offsets={}, block_shape={}, order={})",
                     names[window.base], indices(window.shape),
                     indices(window.strides), indices(window.offsets),
                     tuple(typeOf(op.result()).shape),
                     tuple(op.attributes.order));
}

std::string PythonExpressions::descriptor(const Op &op) const {
  const BlockPtrOperands array(op);
  std::vector<std::string> strides = numbers(array.strides);
  strides.back() = "1";
  return fmt::format(
      "tl.make_tensor_descriptor({}, shape={}, strides={}, block_shape={})",
      names[array.base], indices(array.shape), tuple(strides),
      tuple(typeOf(op.result()).shape));
}

std::string PythonExpressions::descriptorAccess(const Op &op) const {
  std::string arguments;
  if (picksRows(op.kind))
    arguments = fmt::format(
        "{}, {}", list(llvm::ArrayRef(op.operands).drop_front().drop_back()),
        numbers(indexOperands(op))[0]);
  else
    arguments = indices(indexOperands(op)) +
                (writesMemory(op) ? ", " + operand(op, 1) : "");
  return fmt::format("{}.{}({})", operand(op, 0),
                     spellingOf(op.kind).python.integers, arguments);
}

std::string PythonExpressions::scaledDot(const Op &op) const {
  std::string factors, options;
  for (int side : {0, 1}) {
    std::optional<ValueId> scales = scalesOf(op, side);
    factors += fmt::format("{}, {}, \"{}\", ", operand(op, side),
                           scales ? names[*scales] : "None",
                           formatOf(typeOf(op.operands[side]).dtype));
    if (op.attributes.factors[side].packsAcross)
      options += side == 0 ? ", lhs_k_pack=False" : ", rhs_k_pack=False";
  }
  if (op.attributes.ignoresNaNScales)
    options += ", fast_math=True";
  return fmt::format("tl.dot_scaled({}acc={}{})", factors, operand(op, 2),
                     options);
}

std::string PythonExpressions::dot(const Op &op) const {
  Precision precision = op.attributes.precision;
  std::string options;
  if (subjectDType(program, op) == DType::F32)
    options = dialect.inputPrecision
                  ? fmt::format(", input_precision=\"{}\"", name(precision))
                  : ", allow_tf32=" +
                        literal(DType::I1, precision == Precision::Tf32);
  if (!dialect.dotAccumulator)
    return fmt::format("{} + tl.dot({}, {}{})", operand(op, 2), operand(op, 0),
                       operand(op, 1), options);
  return fmt::format("tl.dot({}, {}, acc={}{}, out_dtype={})", operand(op, 0),
                     operand(op, 1), operand(op, 2), options,
                     python(typeOf(op.result()).dtype));
}

} // namespace tilefuzz::harness::triton
