// Prints a Program as a `@triton.jit` kernel, one statement for each op.

#include "harness/targets/triton/Listing.h"
#include "harness/targets/triton/Printers.h"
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

/// Whether `tl.full` would lose something of this float: the sign of a zero, or
/// an infinity or NaN on its way from f32 to fp8. Not every release can take a
/// scalar that way.
bool needsBits(const Type &type, Bits bits) {
  double value = decodeFloat(type.dtype, bits);
  if (isFp8(type.dtype) && (type.isScalar() || !std::isfinite(value)))
    return true;
  return value == 0 && std::signbit(value);
}

/// The operands that Triton takes as plain numbers. Only so does it see that a
/// step is negative.
llvm::ArrayRef<ValueId> indexOperands(const Op &op) {
  llvm::ArrayRef<ValueId> operands = op.operands;
  if (op.kind == OpKind::For)
    return operands.take_front(3);
  bool isWindow = op.kind == OpKind::BlockPtr || op.kind == OpKind::Advance;
  return isWindow ? operands.drop_front() : operands.take_front(0);
}

class PythonPrinter : Listing {
public:
  PythonPrinter(const Program &source, const Dialect &dialect)
      : Listing(source, Route::Python, dialect, 4),
        defining(definitions(program)), namedUses(program.values.size()) {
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

  std::string print() {
    text = "import triton\nimport triton.language as tl\n\n\n";
    printLaunch();
    Values parameters;
    for (const Parameter &parameter : program.parameters)
      parameters.push_back(parameter.value);
    line("@triton.jit");
    line("def kernel({}):", list(parameters));
    indented([&] {
      // A scalar equal to 1 arrives as a Python number, which has no dtype.
      for (auto [value, entry] : llvm::zip_equal(parameters, signature))
        if (entry.equalTo1)
          defineScalar(entry.name, entry.name, typeOf(value).dtype);
      printOps(program.body);
    });
    return std::move(text);
  }

private:
  const std::vector<const Op *> defining;
  /// By value, its uses other than as an index operand.
  std::vector<int> namedUses;

  void printLaunch() {
    const Launch &launch = program.launch;
    line("# grid={}, num_warps={}, num_stages={}", tuple(launch.grid),
         launch.warps, launch.stages);
    for (const KernelParameter &parameter : signature)
      line("# {}: {}{}{}", parameter.name, parameter.type,
           parameter.divisibleBy16 ? ", divisible by 16" : "",
           parameter.equalTo1 ? ", equal to 1" : "");
  }

  void indented(llvm::function_ref<void()> printSuite) {
    size_t start = text.size();
    ++depth;
    printSuite();
    if (text.size() == start)
      line("pass");
    --depth;
  }

  void printOps(const Block &block) {
    for (const Op &op : block.ops) {
      if (op.kind == OpKind::For)
        printLoop(op);
      else if (op.kind == OpKind::Const)
        printConstant(op);
      else if (op.results.empty())
        line("{}", expression(op));
      else
        line("{} = {}", names[op.result()], expression(op));
    }
  }

  /// Triton carries the variables that a loop assigns and that exist before it.
  void printLoop(const Op &op) {
    const ForOperands loop(op);
    for (auto [carried, initial] : llvm::zip_equal(loop.carried, loop.initial))
      line("{} = {}", names[carried], names[initial]);
    line("for {} in range{}:", names[loop.counter], indices(indexOperands(op)));
    indented([&] {
      printOps(loop.body);
      if (!loop.carried.empty())
        line("{} = {}", list(loop.carried), list(loop.body.yields));
    });
    for (auto [result, carried] : llvm::zip_equal(op.results, loop.carried))
      line("{} = {}", names[result], names[carried]);
  }

  void defineScalar(const std::string &name, const std::string &integer,
                    DType dtype) {
    if (dialect.fullOfAnyType)
      return line("{} = tl.full((), {}, {})", name, integer, python(dtype));
    // An assignment makes a tensor, of a type that fits the number.
    line("{} = {}", name, integer);
    line("{0} = {0}{1}", name, to(dtype));
  }

  void printConstant(const Op &op) {
    const Type &type = typeOf(op.result());
    const std::string &name = names[op.result()];
    if (type == Type() && namedUses[op.result()] == 0)
      return;
    Bits bits = op.attributes.literal;
    bool byBits = isFloat(type.dtype) && needsBits(type, bits);
    constexpr DTypeSet common = {DType::I32, DType::F16, DType::F32};
    bool isCommon = bits == 0 || common.contains(type.dtype);
    if (!dialect.fullOfAnyType && (type.isScalar() || byBits || !isCommon))
      return printConstantWithoutFull(name, type, bits);

    DType written = isFp8(type.dtype) ? DType::F32 : type.dtype;
    std::string number = literal(type.dtype, bits);
    std::string suffix = isFp8(type.dtype) ? to(type.dtype) : "";
    if (byBits) {
      suffix = fmt::format("{}  # {}", bitcastTo(type.dtype), number);
      written = integerAsWideAs(type.dtype);
      number = literal(written, bits);
    }
    line("{} = tl.full({}, {}, {}){}", name, tuple(type.shape), number,
         python(written), suffix);
  }

  void printConstantWithoutFull(const std::string &name, const Type &type,
                                Bits bits) {
    DType raw = integerAsWideAs(type.dtype);
    defineScalar(name, literal(raw, bits), raw);
    if (raw != type.dtype)
      line("{0} = {0}{1}  # {2}", name, bitcastTo(type.dtype),
           literal(type.dtype, bits));
    if (!type.isScalar())
      line("{0} = tl.broadcast_to({0}, {1})", name, tuple(type.shape));
  }

  std::string indices(llvm::ArrayRef<ValueId> values) const {
    std::vector<std::string> items;
    for (ValueId value : values) {
      const Op *op = defining[value];
      items.push_back(op && op->kind == OpKind::Const
                          ? literal(DType::I32, op->attributes.literal)
                          : names[value]);
    }
    return tuple(items);
  }

  const std::string &operand(const Op &op, size_t index) const {
    return names[op.operands[index]];
  }

  std::string expression(const Op &op) const {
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
    case OpForm::Unary:
    case OpForm::Binary:
    case OpForm::Compare:
    case OpForm::Reduce:
      return arithmetic(op);
    case OpForm::Where:
      return where(op);
    case OpForm::Cast:
      return cast(op);
    case OpForm::AddPtr:
      return fmt::format("{} + {}", operand(op, 0), operand(op, 1));
    case OpForm::Load:
    case OpForm::LoadBlock:
      return load(op);
    case OpForm::Store:
    case OpForm::StoreBlock:
      return store(op);
    case OpForm::BlockPtr:
      return blockPointer(op);
    case OpForm::Advance:
      return fmt::format("tl.advance({}, {})", operand(op, 0),
                         indices(indexOperands(op)));
    case OpForm::Dot:
      return dot(op);
    case OpForm::Const:
    case OpForm::For:
      break;
    }
    llvm_unreachable("constants and loops are statements");
  }

  std::string expand(const Op &op) const {
    std::vector<std::string_view> slices(typeOf(op.result()).rank(), ":");
    slices[op.attributes.axis] = "None";
    return fmt::format("{}[{}]", operand(op, 0), fmt::join(slices, ", "));
  }

  std::string transpose(const Op &op) const {
    if (llvm::ArrayRef(op.attributes.order).equals({1, 0}))
      return fmt::format("tl.trans({})", operand(op, 0));
    return fmt::format("tl.permute({}, {})", operand(op, 0),
                       tuple(op.attributes.order));
  }

  std::string arithmetic(const Op &op) const {
    DType dtype = subjectDType(program, op);
    bool reduces = op.form() == OpForm::Reduce;
    std::string call = fmt::format(
        fmt::runtime(spellingOf(op.kind).python.of(dtype)), operand(op, 0),
        reduces ? std::to_string(op.attributes.axis)
                : names[op.operands.back()]);
    // Which of these widen a narrow dtype depends on the release.
    bool mayWiden = reduces || op.kind == OpKind::Min || op.kind == OpKind::Max;
    return mayWiden && bitWidth(dtype) < 32 ? call + to(dtype) : call;
  }

  std::string where(const Op &op) const {
    DType dtype = typeOf(op.result()).dtype;
    if (!isFp8(dtype) || dialect.fp8Where)
      return fmt::format("tl.where({})", list(op.operands));
    return fmt::format("tl.where({0}, {1}{3}, {2}{3}){4}", operand(op, 0),
                       operand(op, 1), operand(op, 2), bitcastTo(DType::I8),
                       bitcastTo(dtype));
  }

  std::string cast(const Op &op) const {
    bool truncates = op.attributes.rounding == Rounding::TowardZero;
    return fmt::format("{}.to({}{})", operand(op, 0),
                       python(typeOf(op.result()).dtype),
                       truncates ? ", fp_downcast_rounding=\"rtz\"" : "");
  }

  std::string accessOptions(const Op &op) const {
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

  /// Triton treats an i1 in memory as an i8, and does not always convert it.
  std::string load(const Op &op) const {
    bool isBoolean = subjectDType(program, op) == DType::I1;
    return fmt::format("tl.load({}{}){}", operand(op, 0), accessOptions(op),
                       isBoolean ? to(DType::I1) : "");
  }

  std::string store(const Op &op) const {
    bool isBoolean = subjectDType(program, op) == DType::I1;
    return fmt::format("tl.store({}, {}{}{})", operand(op, 0), operand(op, 1),
                       isBoolean ? to(DType::I8) : "", accessOptions(op));
  }

  std::string blockPointer(const Op &op) const {
    const BlockPtrOperands window(op);
    return fmt::format("tl.make_block_ptr({}, shape={}, strides={}, "
                       "offsets={}, block_shape={}, order={})",
                       names[window.base], indices(window.shape),
                       indices(window.strides), indices(window.offsets),
                       tuple(typeOf(op.result()).shape),
                       tuple(op.attributes.order));
  }

  std::string dot(const Op &op) const {
    Precision precision = op.attributes.precision;
    std::string options;
    if (subjectDType(program, op) == DType::F32)
      options = dialect.inputPrecision
                    ? fmt::format(", input_precision=\"{}\"", name(precision))
                    : ", allow_tf32=" +
                          literal(DType::I1, precision == Precision::Tf32);
    if (!dialect.dotAccumulator)
      return fmt::format("{} + tl.dot({}, {}{})", operand(op, 2),
                         operand(op, 0), operand(op, 1), options);
    return fmt::format("tl.dot({}, {}, acc={}{}, out_dtype={})", operand(op, 0),
                       operand(op, 1), operand(op, 2), options,
                       python(typeOf(op.result()).dtype));
  }
};

} // namespace

std::string printPython(const Program &program, const Dialect &dialect) {
  return PythonPrinter(program, dialect).print();
}

} // namespace tilefuzz::harness::triton
