// Prints a Program as Triton IR, in the syntax of releases 3.0 and later.

#include "harness/targets/triton/Listing.h"
#include "harness/targets/triton/Printers.h"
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
    return "arith.fptosi";
  if (from == DType::I1)
    return isFloat(to) ? "arith.uitofp" : "arith.extui";
  if (isFloat(to))
    return "arith.sitofp";
  return widens ? "arith.extsi" : "arith.trunci";
}

class IrPrinter : Listing {
public:
  IrPrinter(const Program &source, int arch, const Dialect &dialect)
      : Listing(source, Route::Ir, dialect, 2), arch(arch) {
    for (std::string &name : names)
      name.insert(0, "%");
  }

  std::string print() {
    std::vector<std::string> arguments;
    Values ones;
    for (auto [parameter, entry] :
         llvm::zip_equal(program.parameters, signature)) {
      if (entry.equalTo1)
        ones.push_back(parameter.value);
      else
        arguments.push_back(fmt::format(
            "{}: {}{}", names[parameter.value], type(parameter.value),
            entry.divisibleBy16 ? " {tt.divisibility = 16 : i32}" : ""));
    }
    line("module {{");
    ++depth;
    line("tt.func public @kernel({}) {{", fmt::join(arguments, ", "));
    ++depth;
    for (ValueId one : ones)
      line("{} = {}", names[one], constant(typeOf(one), 1));
    printOps(program.body);
    line("tt.return");
    close();
    close();
    return std::move(text);
  }

private:
  int arch;
  int temporaries = 0;

  void close() {
    --depth;
    line("}}");
  }

  std::string type(const Type &of) const {
    DType dtype = of.isNumber() ? of.dtype : stored(of).dtype;
    std::string element(namesOf(dtype).ir);
    if (dtype == DType::F8E4M3 && !dialect.standardE4M3)
      element += "UZ";
    if (of.isPointer())
      element = fmt::format("!tt.ptr<{}>", element);
    if (of.isScalar())
      return element;
    std::string tile =
        fmt::format("tensor<{}x{}>", fmt::join(of.shape, "x"), element);
    return of.isBlockPointer() ? fmt::format("!tt.ptr<{}>", tile) : tile;
  }
  std::string type(ValueId value) const { return type(typeOf(value)); }

  std::string types(llvm::ArrayRef<ValueId> values) const {
    std::vector<std::string> each;
    for (ValueId value : values)
      each.push_back(type(value));
    return fmt::format("{}", fmt::join(each, ", "));
  }

  /// No name from a program has a dot.
  std::string newName() { return fmt::format("%t.{}", temporaries++); }

  std::string temporary(const std::string &expression) {
    std::string name = newName();
    line("{} = {}", name, expression);
    return name;
  }

  /// Floats go by their bits, the only notation that MLIR has for all of them.
  std::string constant(const Type &of, Bits bits) const {
    std::string number = formatElement(of.dtype, bits);
    std::string comment;
    if (isFloat(of.dtype))
      comment = " // " + std::exchange(number, fmt::format("0x{:X}", bits));
    if (!of.isScalar())
      number = fmt::format("dense<{}>", number);
    return fmt::format("arith.constant {} : {}{}", number, type(of), comment);
  }

  std::string isNonZero(const std::string &value, const Type &of) {
    return fmt::format("{} {}, {} : {}", spellingOf(OpKind::Ne).ir.of(of.dtype),
                       value, temporary(constant(of, 0)), type(of));
  }

  std::string convert(ValueId value, DType to) const {
    const Type &from = typeOf(value);
    return fmt::format("{} {} : {} to {}", castOp(from.dtype, to), names[value],
                       type(from), type(from.withDType(to)));
  }

  void printOps(const Block &block) {
    for (const Op &op : block.ops) {
      if (op.form() == OpForm::For)
        printLoop(op);

      else if (op.results.empty())
        line("{}", expression(op));
      else
        line("{} = {}", names[op.result()], expression(op));
    }
  }

  void printLoop(const Op &op) {
    const ForOperands loop(op);
    std::string head =
        fmt::format("scf.for {} = {} to {} step {}", names[loop.counter],
                    names[loop.from], names[loop.to], names[loop.step]);
    std::vector<std::string> carried;
    for (auto [value, initial] : llvm::zip_equal(loop.carried, loop.initial))
      carried.push_back(names[value] + " = " + names[initial]);
    if (!carried.empty())
      head = fmt::format("{} = {} iter_args({}) -> ({})", list(op.results),
                         head, fmt::join(carried, ", "), types(op.results));
    line("{} : i32 {{", head);
    ++depth;
    printOps(loop.body);
    if (!carried.empty())
      line("scf.yield {} : {}", list(loop.body.yields), types(op.results));
    close();
  }

  /// With no `combiner`, the axis must have one element.
  std::string reduction(const std::string &value, const Type &from, int axis,
                        std::string_view combiner) {
    std::string scalar = type(from.withShape({}));
    std::string left = newName();
    std::string right = newName();
    std::string combined = combiner.empty() ? left : newName();
    std::string indent = "\n" + indentation();
    std::string region = fmt::format("{0}^bb0({1}: {3}, {2}: {3}):", indent,
                                     left, right, scalar);
    if (!combiner.empty())
      region += fmt::format("{}  {} = {} {}, {} : {}", indent, combined,
                            combiner, left, right, scalar);
    region += fmt::format("{0}  tt.reduce.return {1} : {2}{0}", indent,
                          combined, scalar);
    Type result = from;
    result.shape.erase(&result.shape[axis]);
    return fmt::format(
        "\"tt.reduce\"({}) <{{axis = {} : i32}}> ({{{}}}) : ({}) -> {}", value,
        axis, region, type(from), type(result));
  }

  /// Prints any ops that it needs first.
  std::string expression(const Op &op) {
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
    case OpForm::Unary:
    case OpForm::Binary:
    case OpForm::Compare:
      return arithmetic(op);
    case OpForm::Where:
      return fmt::format("arith.select {} : {}", list(op.operands),
                         types({op.operands[0], op.result()}));
    case OpForm::Cast:
      return cast(op);
    case OpForm::AddPtr:
      return fmt::format("tt.addptr {} : {}", list(op.operands),
                         types(op.operands));
    case OpForm::Load:
    case OpForm::LoadBlock:
      return load(op);
    case OpForm::Store:
    case OpForm::StoreBlock:
      return access("tt.store", op, 1);
    case OpForm::BlockPtr:
      return blockPointer(op);
    case OpForm::Advance:
      return fmt::format("tt.advance {}, [{}] : {}", names[op.operands[0]],
                         list(llvm::ArrayRef(op.operands).drop_front()),
                         type(op.result()));
    case OpForm::Dot:
      return dot(op);
    case OpForm::Reduce:
      return reduction(names[op.operands[0]], typeOf(op.operands[0]),
                       attributes.axis,
                       spellingOf(op.kind).ir.of(subjectDType(program, op)));
    case OpForm::For:
      break;
    }
    llvm_unreachable("a loop is a statement");
  }

  std::string retype(std::string_view opName, const Op &op,
                     std::string_view attributes = "") const {
    return fmt::format("{} {}{} : {} -> {}", opName, list(op.operands),
                       attributes, types(op.operands), type(op.result()));
  }

  std::string arithmetic(const Op &op) {
    const Type &subject = typeOf(op.operands[0]);
    std::string operands = list(op.operands);
    if (op.kind == OpKind::Neg && isInteger(subject.dtype))
      operands.insert(0, temporary(constant(subject, 0)) + ", ");
    return fmt::format("{} {} : {}", spellingOf(op.kind).ir.of(subject.dtype),
                       operands, type(subject));
  }

  std::string cast(const Op &op) {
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

  std::string fpToFp(const Op &op, std::string_view mode) {
    ValueId source = op.operands[0];
    if (!typeOf(source).isScalar() || dialect.scalarFpToFp)
      return retype("tt.fp_to_fp", op, mode);
    std::string from = type(typeOf(source).withShape({1}));
    Type to = typeOf(op.result()).withShape({1});
    std::string tile = temporary(fmt::format(
        "tt.splat {} : {} -> {}", names[source], type(source), from));
    std::string converted = temporary(
        fmt::format("tt.fp_to_fp {}{} : {} -> {}", tile, mode, from, type(to)));
    return reduction(converted, to, 0, "");
  }

  /// The operand at `dataIndex`, if there is one, holds elements of memory.
  std::string access(std::string_view opName, const Op &op, size_t dataIndex) {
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
    return fmt::format("{} {}{} : {}", opName, fmt::join(operands, ", "),
                       settings.empty()
                           ? ""
                           : fmt::format(" {{{}}}", fmt::join(settings, ", ")),
                       type(op.operands[0]));
  }

  std::string load(const Op &op) {
    const Type &result = typeOf(op.result());
    std::string loaded = access("tt.load", op, 2);
    return result.dtype == DType::I1
               ? isNonZero(temporary(loaded), stored(result))
               : loaded;
  }

  std::string blockPointer(const Op &op) {
    const BlockPtrOperands window(op);
    auto widened = [&](llvm::ArrayRef<ValueId> values) {
      std::vector<std::string> wide;
      for (ValueId value : values)
        wide.push_back(temporary(convert(value, DType::I64)));
      return fmt::format("{}", fmt::join(wide, ", "));
    };
    std::string shape = widened(window.shape);
    std::string strides = widened(window.strides);
    return fmt::format(
        "tt.make_tensor_ptr {}, [{}], [{}], [{}] {{order = {}}} : {}",
        names[window.base], shape, strides, list(window.offsets),
        array(op.attributes.order), type(op.result()));
  }

  /// With the settings that the Python front end would choose.
  std::string dot(const Op &op) const {
    DType dtype = subjectDType(program, op);
    Precision precision =
        dtype == DType::F32 ? op.attributes.precision : Precision::Tf32;
    int impreciseProducts = isFp8(dtype) && arch == 90 ? 1 << 30 : 0;
    return fmt::format("tt.dot {}, inputPrecision = {} {{maxNumImpreciseAcc = "
                       "{} : i32}} : {} * {} -> {}",
                       list(op.operands), name(precision), impreciseProducts,
                       type(op.operands[0]), type(op.operands[1]),
                       type(op.result()));
  }
};

} // namespace

std::string printIr(const Program &program, int arch, const Dialect &dialect) {
  return IrPrinter(program, arch, dialect).print();
}

} // namespace tilefuzz::harness::triton
