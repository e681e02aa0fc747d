// Writes types and ops in the syntax of Triton IR from release 3.0 on.

#include "harness/targets/triton/IrExpressions.h"

#include "harness/targets/triton/Spellings.h"
#include "program/Spelling.h"

namespace tilefuzz::harness::triton {

using namespace program;

namespace {

/// An i1 takes a byte in memory.
Type stored(const Type &type) {
  return type.dtype == DType::I1 ? type.withDType(DType::I8) : type;
}

std::string array(llvm::ArrayRef<int> items) {
  return fmt::format("array<i32: {}>", fmt::join(items, ", "));
}

/// The op that casts between two dtypes with no rounding mode, except to i1.
std::string_view castOp(DType from, DType to) {
  bool widens = bitWidth(to) > bitWidth(from);
  if (isFloat(from) && isFloat(to))
    return widens ? "arith.extf" : "arith.truncf";
  if (isFloat(from))
    return isUnsigned(to) ? "arith.fptoui" : "arith.fptosi";
  bool isSigned = from != DType::I1 && !isUnsigned(from);
  if (isFloat(to))
    return isSigned ? "arith.sitofp" : "arith.uitofp";
  if (widens)
    return isSigned ? "arith.extsi" : "arith.extui";
  return bitWidth(to) == bitWidth(from) ? "arith.bitcast" : "arith.trunci";
}

} // namespace

std::string dictionary(llvm::ArrayRef<std::string> entries) {
  return entries.empty() ? ""
                         : fmt::format(" {{{}}}", fmt::join(entries, ", "));
}

IrExpressions::IrExpressions(const Program &source, Arch arch,
                             const Dialect &dialect)
    : Listing(source, repertoireOf(Route::Ir, dialect), 2), dialect(dialect),
      arch(arch) {
  for (std::string &name : names)
    name.insert(0, "%");
}

std::string IrExpressions::type(const Type &of) const {
  DType dtype = of.isNumber() ? of.dtype : stored(of).dtype;
  std::string element(namesOf(dtype).ir);
  if (dtype == DType::F8E4M3 && !dialect.standardE4M3)
    element += "UZ";
  if (of.isPointer())
    element = fmt::format("!tt.ptr<{}>", element);
  if (of.isScalar())
    return element;
  if (of.isDescriptor() && isInteger(dtype))
    element.insert(0, isUnsigned(dtype) ? "u" : "s");
  std::string sizes = fmt::format("{}x{}", fmt::join(of.shape, "x"), element);
  std::string tile = fmt::format("tensor<{}>", sizes);
  if (of.isDescriptor())
    return fmt::format("!tt.tensordesc<{}>",
                       dialect.descriptorOfTensor ? tile : sizes);
  return of.isBlockPointer() ? fmt::format("!tt.ptr<{}>", tile) : tile;
}

std::string IrExpressions::type(ValueId value) const {
  return type(typeOf(value));
}

std::string IrExpressions::types(llvm::ArrayRef<ValueId> values) const {
  std::vector<std::string> each;
  for (ValueId value : values)
    each.push_back(type(value));
  return fmt::format("{}", fmt::join(each, ", "));
}

std::string IrExpressions::newName() {
  return fmt::format("%t.{}", temporaries++);
}

std::string IrExpressions::temporary(const std::string &expression) {
  std::string name = newName();
  line("{} = {}", name, expression);
  return name;
}

std::string IrExpressions::constant(const Type &of, Bits bits) const {
  std::string number = formatElement(of.dtype, bits);
  std::string comment;
  if (isFloat(of.dtype))
    comment = " // " + std::exchange(number, fmt::format("0x{:X}", bits));
  if (!of.isScalar())
    number = fmt::format("dense<{}>", number);
  return fmt::format("arith.constant {} : {}{}", number, type(of), comment);
}

std::string IrExpressions::isNonZero(const std::string &value, const Type &of) {
  return fmt::format("{} {}, {} : {}", spellingOf(OpKind::Ne).ir.of(of.dtype),
                     value, temporary(constant(of, 0)), type(of));
}

std::string IrExpressions::convert(ValueId value, DType to) const {
  const Type &from = typeOf(value);
  return fmt::format("{} {} : {} to {}", castOp(from.dtype, to), names[value],
                     type(from), type(from.withDType(to)));
}

std::string IrExpressions::reduction(const std::string &value, const Type &from,
                                     int axis, std::string_view combiner) {
  std::string scalar = type(from.withShape({}));
  std::string left = newName();
  std::string right = newName();
  std::string combined = combiner.empty() ? left : newName();
  std::string indent = "\n" + indentation();
  std::string region =
      fmt::format("{0}^bb0({1}: {3}, {2}: {3}):", indent, left, right, scalar);
  if (!combiner.empty())
    region += fmt::format("{}  {} = {} {}, {} : {}", indent, combined, combiner,
                          left, right, scalar);
  region += fmt::format("{0}  tt.reduce.return {1} : {2}{0}", indent, combined,
                        scalar);
  Type result = from;
  result.shape.erase(&result.shape[axis]);
  return fmt::format(
      "\"tt.reduce\"({}) <{{axis = {} : i32}}> ({{{}}}) : ({}) -> {}", value,
      axis, region, type(from), type(result));
}

std::string IrExpressions::expression(const Op &op) {
  const Attributes &attributes = op.attributes;
  switch (op.form()) {
  case OpForm::Const:
    return constant(typeOf(op.result()), attributes.literal);
  case OpForm::ProgramId:
    return fmt::format("tt.get_program_id {} : i32", "xyz"[attributes.axis]);
  case OpForm::Range:
    return fmt::format(
        "tt.make_range {{start = {} : i32, end = {} : i32}} : {}",
        attributes.start, attributes.start + typeOf(op.result()).shape[0],
        type(op.result()));
  case OpForm::Splat:
    return retype("tt.splat", op);
  case OpForm::Broadcast:
    return retype("tt.broadcast", op);
  case OpForm::Expand:
    return retype("tt.expand_dims", op,
                  fmt::format(" {{axis = {} : i32}}", attributes.axis));
  case OpForm::Transpose:
    return retype("tt.trans", op,
                  fmt::format(" {{order = {}}}", array(attributes.order)));
  case OpForm::Reshape:
    return reshape(names[op.operands[0]], typeOf(op.operands[0]),
                   typeOf(op.result()));
  case OpForm::Join:
    return fmt::format("tt.join {} : {} -> {}", list(op.operands),
                       type(op.operands[0]), type(op.result()));
  case OpForm::Split:
    return retype("tt.split", op);
  case OpForm::Gather:
    return fmt::format("tt.gather {}[{}] {{axis = {} : i32}} : ({}) -> {}",
                       names[op.operands[0]], names[op.operands[1]],
                       attributes.axis, types(op.operands), type(op.result()));
  case OpForm::Unary:
  case OpForm::Binary:
  case OpForm::Ternary:
  case OpForm::Compare:
    return arithmetic(op);
  case OpForm::Where:
    return fmt::format("arith.select {} : {}", list(op.operands),
                       types({op.operands[0], op.result()}));
  case OpForm::Cast:
    return cast(op);
  case OpForm::Bitcast:
    return retype("tt.bitcast", op);
  case OpForm::AddPtr:
    return fmt::format("tt.addptr {} : {}", list(op.operands),
                       types(op.operands));
  case OpForm::Load:
  case OpForm::LoadBlock:
    return load(op);
  case OpForm::Store:
  case OpForm::StoreBlock:
    return access("tt.store", op, 1);
  case OpForm::Atomic:
    return attributes.fetches ? atomic(op) : newName() + " = " + atomic(op);
  case OpForm::Barrier:
    return "gpu.barrier";
  case OpForm::Assume:
    return fmt::format("llvm.intr.assume {} : i1", names[op.operands[0]]);
  case OpForm::Histogram:
    return fmt::format("tt.histogram {} : {} -> {}", list(op.operands),
                       type(op.operands[0]), type(op.result()));
  case OpForm::BlockPtr:
    return blockPointer(op);
  case OpForm::Advance:
    return fmt::format("tt.advance {}, [{}] : {}", names[op.operands[0]],
                       list(llvm::ArrayRef(op.operands).drop_front()),
                       type(op.result()));
  case OpForm::Descriptor:
    return descriptor(op);
  case OpForm::LoadDesc:
  case OpForm::StoreDesc:
    return descriptorAccess(op);
  case OpForm::Dot:
    return dot(op);
  case OpForm::DotScaled:
    return scaledDot(op);
  case OpForm::Reduce:
    return reduction(names[op.operands[0]], typeOf(op.operands[0]),
                     attributes.axis,
                     spellingOf(op.kind).ir.of(subjectDType(program, op)));
  case OpForm::Flip:
  case OpForm::Sort:
  case OpForm::Random:
  case OpForm::ArgReduce:
  case OpForm::Hint:
  case OpForm::Combine:
  case OpForm::Scan:
  case OpForm::For:
  case OpForm::While:
  case OpForm::If:
    break;
  }
  llvm_unreachable("the op is a statement, or `legalize` replaces it");
}

std::string IrExpressions::retype(std::string_view opName, const Op &op,
                                  std::string_view attributes) const {
  return fmt::format("{} {}{} : {} -> {}", opName, list(op.operands),
                     attributes, types(op.operands), type(op.results[0]));
}

std::string IrExpressions::reshape(const std::string &value, const Type &from,
                                   const Type &to) const {
  return fmt::format("tt.reshape {}{} : {} -> {}", value,
                     dialect.orderedReshape ? "" : " {allow_reorder = false}",
                     type(from), type(to));
}

std::string IrExpressions::arithmetic(const Op &op) {
  const Type &subject = typeOf(op.operands[0]);
  std::string operands = list(op.operands);
  if (isLibrary(op.kind))
    return fmt::format("tt.extern_elementwise {} {{libname = \"\", libpath = "
                       "\"\", pure = true, symbol = \"{}\"}} : ({}) -> {}",
                       operands, librarySymbol(op.kind, subject.dtype),
                       types(op.operands), type(subject));
  if (adviceOf(op, AdviceKind::Spell) == "precise" &&
      subject.dtype == DType::F32 &&
      (op.kind == OpKind::Div || op.kind == OpKind::Sqrt))
    return fmt::format("tt.precise_{} {} : {}",
                       op.kind == OpKind::Div ? "divf" : "sqrt", operands,
                       type(subject));
  bool isBinaryInIr = op.kind == OpKind::Abs ? isUnsigned(subject.dtype)
                                             : op.form() == OpForm::Unary &&
                                                   isInteger(subject.dtype);
  if (isBinaryInIr) {
    Bits first = encodeInteger(subject.dtype, op.kind == OpKind::Not ? -1 : 0);
    operands.insert(0, temporary(constant(subject, first)) + ", ");
  }
  if (op.kind == OpKind::Clamp)
    operands += ", propagateNan = none";
  return fmt::format("{} {} : {}", spellingOf(op.kind).ir.of(subject.dtype),
                     operands, type(subject));
}

std::string IrExpressions::cast(const Op &op) {
  const Type &from = typeOf(op.operands[0]);
  DType to = typeOf(op.result()).dtype;
  Rounding rounding = op.attributes.rounding;
  if (to == DType::I1)
    return isNonZero(names[op.operands[0]], from);
  if (rounding == Rounding::TowardZero)
    return fpToFp(op, ", rounding = rtz");
  if (rounding == Rounding::Nearest || isFp8(to))
    return fpToFp(op, ", rounding = rtne");
  return isFp8(from.dtype) ? fpToFp(op, "") : convert(op.operands[0], to);
}

std::string IrExpressions::fpToFp(const Op &op, std::string_view mode) {
  ValueId source = op.operands[0];
  if (!typeOf(source).isScalar() || dialect.scalarFpToFp)
    return retype("tt.fp_to_fp", op, mode);
  std::string from = type(typeOf(source).withShape({1}));
  Type to = typeOf(op.result()).withShape({1});
  std::string tile = temporary(
      fmt::format("tt.splat {} : {} -> {}", names[source], type(source), from));
  std::string converted = temporary(
      fmt::format("tt.fp_to_fp {}{} : {} -> {}", tile, mode, from, type(to)));
  return reduction(converted, to, 0, "");
}

std::string IrExpressions::access(std::string_view opName, const Op &op,
                                  size_t dataIndex) {
  std::vector<std::string> operands;
  for (auto [index, value] : llvm::enumerate(op.operands))
    operands.push_back(index == dataIndex && typeOf(value).dtype == DType::I1
                           ? temporary(convert(value, DType::I8))
                           : names[value]);
  std::vector<std::string> settings;
  if (!op.attributes.checkedAxes.empty())
    settings.push_back("boundaryCheck = " + array(op.attributes.checkedAxes));
  if (op.attributes.padding != Padding::None)
    settings.emplace_back(op.attributes.padding == Padding::Zero
                              ? "padding = 1 : i32"
                              : "padding = 2 : i32");
  auto [modifier, eviction, isVolatile] = cacheOptionOf(op);
  std::string clause;
  if (isVolatile)
    settings.emplace_back("isVolatile = true");
  else if (dialect.cachePolicy && !(modifier.empty() && eviction.empty()))
    settings.push_back(
        fmt::format("cachePolicy = #tt.cache_policy<cache_modifier = {}, "
                    "eviction_policy = evict_{}>",
                    modifier.empty() ? "none" : modifier,
                    eviction.empty() ? "normal" : eviction));
  else if (!modifier.empty())
    clause = fmt::format(" cacheModifier = {}", modifier);
  else if (!eviction.empty())
    clause = fmt::format(" evictionPolicy = evict_{}", eviction);
  return fmt::format("{} {}{}{} : {}", opName, fmt::join(operands, ", "),
                     clause, dictionary(settings), type(op.operands[0]));
}

std::string IrExpressions::load(const Op &op) {
  const Type &result = typeOf(op.result());
  std::string loaded = access("tt.load", op, 2);
  return result.dtype == DType::I1
             ? isNonZero(temporary(loaded), stored(result))
             : loaded;
}

std::string IrExpressions::atomic(const Op &op) {
  Values operands = op.operands;
  DType dtype = subjectDType(program, op);
  if (op.kind == OpKind::AtomicCas) {
    std::swap(operands[1], operands[2]);
    return fmt::format("tt.atomic_cas {}, {}, {} : ({}) -> {}", semanticsOf(op),
                       scopeOf(program.launch, op), list(operands),
                       types(operands), type(operands[1]));
  }
  if (isFloat(dtype) &&
      (op.kind == OpKind::AtomicMin || op.kind == OpKind::AtomicMax))
    return atomicOnBits(op);
  return fmt::format("tt.atomic_rmw {}, {}, {}, {} : ({}) -> {}",
                     spellingOf(op.kind).ir.of(dtype), advisedSemantics(op),
                     scopeOf(program.launch, op), list(operands),
                     types(operands), type(operands[1]));
}

std::string IrExpressions::atomicOnBits(const Op &op) {
  const Type &floats = typeOf(op.operands[1]);
  DType raw = floats.dtype == DType::F32 ? DType::I32 : DType::I64;
  auto asBits = [&](ValueId value) {
    return temporary(fmt::format("tt.bitcast {} : {} -> {}", names[value],
                                 type(value),
                                 type(typeOf(value).withDType(raw))));
  };
  std::string pointers = asBits(op.operands[0]), bits = asBits(op.operands[1]);
  std::string words = type(floats.withDType(raw));
  std::string flags = type(floats.withDType(DType::I1));
  std::string zero = temporary(constant(floats.withDType(raw), 0));
  auto hasSign = [&](std::string_view comparison) {
    return temporary(fmt::format("arith.cmpi {}, {}, {} : {}", comparison, bits,
                                 zero, words));
  };
  auto update = [&](std::string_view kind, std::string mask) {
    if (std::optional<ValueId> given = maskOf(op))
      mask = temporary(
          fmt::format("arith.andi {}, {} : {}", mask, names[*given], flags));
    return temporary(fmt::format(
        "tt.atomic_rmw {0}, {1}, gpu, {2}, {3}, {4} : ({5}, {6}, {7}) -> {6}",
        kind, semanticsOf(op), pointers, bits, mask,
        type(typeOf(op.operands[0]).withDType(raw)), words, flags));
  };
  bool isMax = op.kind == OpKind::AtomicMax;
  std::string isPositive = hasSign("sge");
  std::string ifPositive = update(isMax ? "max" : "min", isPositive);
  std::string ifNegative = update(isMax ? "umin" : "umax", hasSign("slt"));
  std::string found =
      temporary(fmt::format("arith.select {}, {}, {} : {}, {}", isPositive,
                            ifPositive, ifNegative, flags, words));
  return fmt::format("tt.bitcast {} : {} -> {}", found, words, type(floats));
}

std::string IrExpressions::widened(llvm::ArrayRef<ValueId> values) {
  std::vector<std::string> wide;
  for (ValueId value : values)
    wide.push_back(temporary(convert(value, DType::I64)));
  return fmt::format("{}", fmt::join(wide, ", "));
}

std::string IrExpressions::descriptor(const Op &op) {
  const BlockPtrOperands array(op);
  return fmt::format("tt.make_tensor_descriptor {}, [{}], [{}] : {}",
                     names[array.base], list(array.shape),
                     widened(array.strides), types({array.base, op.result()}));
}

std::string IrExpressions::descriptorAccess(const Op &op) const {
  ValueId array = op.operands[0];
  auto offsets = llvm::ArrayRef(op.operands).take_back(typeOf(array).rank());
  std::string head =
      fmt::format("tt.descriptor_{} {}[{}]", spellingOf(op.kind).ir.integers,
                  names[array], list(offsets));
  if (op.kind == OpKind::GatherDesc)
    return fmt::format("{} : ({}) -> {}", head, types(op.operands),
                       type(op.result()));
  if (op.kind == OpKind::LoadDesc)
    return fmt::format("{} : {} -> {}", head, type(array), type(op.result()));
  return fmt::format(
      "{}, {} : {}, {}{}", head, names[op.operands[1]], type(array),
      picksRows(op.kind) ? types(offsets) + ", " : "", type(op.operands[1]));
}

std::string IrExpressions::blockPointer(const Op &op) {
  const BlockPtrOperands window(op);
  std::string shape = widened(window.shape);
  std::string strides = widened(window.strides);
  return fmt::format(
      "tt.make_tensor_ptr {}, [{}], [{}], [{}] {{order = {}}} : {}",
      names[window.base], shape, strides, list(window.offsets),
      array(op.attributes.order), type(op.result()));
}

std::string IrExpressions::scaledDot(const Op &op) const {
  std::array<std::string, 2> factors, factorTypes;
  std::vector<std::string> settings = {
      fmt::format("fastMath = {}", op.attributes.ignoresNaNScales)};
  for (int side : {0, 1}) {
    factors[side] = names[op.operands[side]];
    factorTypes[side] = type(op.operands[side]);
    if (std::optional<ValueId> scales = scalesOf(op, side)) {
      factors[side] += " scale " + names[*scales];
      factorTypes[side] += ", " + type(*scales);
    }
    if (op.attributes.factors[side].packsAcross)
      settings.emplace_back(side == 0 ? "lhs_k_pack = false"
                                      : "rhs_k_pack = false");
  }
  return fmt::format("tt.dot_scaled {}, {} lhs = {} rhs = {}{} : {} -> {}",
                     fmt::join(factors, ", "), names[op.operands[2]],
                     formatOf(typeOf(op.operands[0]).dtype),
                     formatOf(typeOf(op.operands[1]).dtype),
                     dictionary(settings), fmt::join(factorTypes, " * "),
                     type(op.result()));
}

std::string IrExpressions::dot(const Op &op) const {
  DType dtype = subjectDType(program, op);
  Precision precision =
      dtype == DType::F32 ? op.attributes.precision : Precision::Tf32;
  int impreciseProducts = isFp8(dtype) && arch->hasWgmma ? 1 << 30 : 0;
  return fmt::format("tt.dot {}, inputPrecision = {} {{maxNumImpreciseAcc = "
                     "{} : i32}} : {} * {} -> {}",
                     list(op.operands), name(precision), impreciseProducts,
                     type(op.operands[0]), type(op.operands[1]),
                     type(op.result()));
}

} // namespace tilefuzz::harness::triton
