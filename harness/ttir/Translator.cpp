// The walk over a kernel, its parameters, and what all rules share.

#include "harness/ttir/Translator.h"

#include "harness/targets/triton/Signature.h"
#include "harness/ttir/Signs.h"
#include "program/Analysis.h"
#include "program/Typing.h"
#include "program/Verifier.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::ttir {

using namespace program;
using llvm::StringRef;

static constexpr StringRef oldE4M3 = "f8E4M3FNUZ";

static DType elementNamed(StringRef text) {
  if (text == oldE4M3)
    return DType::F8E4M3;
  StringRef signless = text.ltrim("su");
  for (const DTypeInfo &row : dtypeTable)
    if (triton::namesOf(row.dtype).ir == std::string_view(signless))
      return row.dtype;
  throw TypeError(fmt::format("there is no dtype like {}", text.str()));
}

static Type typeNamed(StringRef text) {
  const ir::Shaped outer(text);
  if (std::optional<ir::Shaped> window = ir::windowOf(text))
    return Type::descriptor(elementNamed(window->element), window->shape);
  std::optional<std::string> pointee = outer.pointee();
  if (!pointee)
    return Type::number(elementNamed(outer.element), outer.shape);
  const ir::Shaped tile(*pointee);
  return tile.shape.empty()
             ? Type::pointer(elementNamed(tile.element), outer.shape)
             : Type::blockPointer(elementNamed(tile.element), tile.shape);
}

[[noreturn]] static void refuse(const ir::Module &module, const Location &place,
                                std::string_view what, std::string_view why) {
  throw OutsideLanguage(fmt::format(
      "{}:{}: {} is outside the tile language{}{}{}", module.file, place.line,
      what, why.empty() ? "" : ": ", why,
      place.origin ? fmt::format(" (from {})", toString(*place.origin)) : ""));
}

Translator::Translator(const ir::Module &module, const ImportOptions &options)
    : module(module), options(options),
      unsignedValues(chooseSigns(module, options)), uses(countUses(module)),
      translated(module.values.size()) {}

Imported Translator::run() {
  const ir::Op &kernel = *module.entry();
  location = kernel.location;
  try {
    declareParameters(kernel);
  } catch (const TypeError &error) {
    refuse(module, location, "an argument of the kernel", error.what());
  }
  for (const ir::Op &op : llvm::drop_end(kernel.body().ops))
    translate(op);
  std::vector<Parameter> parameters = program.parameters;
  removeDeadCode(program);
  program.parameters = std::move(parameters);
  if (std::optional<Diagnostic> broken = verify(program))
    refuse(module, broken->location, "the kernel", broken->message);
  program.launch = options.launch;

  Imported imported{std::move(program)};
  for (const auto &[text, line] : notes)
    imported.notes.push_back(fmt::format("{}:{}: {}", module.file, line, text));
  return imported;
}

/// A parameter is no narrower than what a launcher can pass.
static DType passedAs(DType scalar) {
  if (scalar == DType::I1)
    return DType::I8;
  return isFloat(scalar) && bitWidth(scalar) < 32 ? DType::F32 : scalar;
}

void Translator::declareParameters(const ir::Op &kernel) {
  llvm::ArrayRef<ir::ValueId> arguments = kernel.body().arguments;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    Type type = wantedType(argument);
    std::optional<DType> known =
        index < options.dtypes.size() ? options.dtypes[index] : std::nullopt;
    if (known && isInteger(*known) && isInteger(type.dtype) &&
        byteSize(*known) == byteSize(type.dtype) && type.dtype != DType::I1)
      type.dtype = *known;
    if (!type.isScalar() && !type.isDescriptor())
      throw TypeError(fmt::format("{} is no scalar", module.typeOf(argument)));
    std::string name = module.values[argument].name;
    if (name.empty())
      name = fmt::format("arg{}", index);
    translated[argument] =
        type.isNumber() ? cast(program.addScalar(passedAs(type.dtype),
                                                 {Recipe::constant(0)}, name),
                               type.dtype)
                        : program.addBuffer(type.dtype, 1, {Recipe()}, name);
    program.parameters.back().location = location;
  }
  // The shape and the strides of a descriptor follow it.
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    const Type type = wantedType(argument);
    if (!type.isDescriptor())
      continue;
    ValueId base = translated[argument];
    auto sizes =
        arguments.drop_front(index + 1).take_front(2 * type.shape.size());
    for (auto [place, size] : llvm::enumerate(sizes))
      program.values[translated[size]].name = fmt::format(
          "{}_{}{}", program.values[base].name,
          place < type.rank() ? "shape" : "stride", place % type.rank());
    translated[argument] = describe(base, sizes, type.shape, /*onHost=*/true);
  }
}

void Translator::translate(const ir::Op &op) {
  static const Rules rules = [] {
    Rules all;
    for (auto add : {addArithmeticRules, addCastRules, addShapeRules,
                     addMemoryRules, addRegionRules})
      add(all);
    return all;
  }();
  std::string what = fmt::format("'{}'", op.name);
  Rule rule = rules.lookup(op.name);
  if (!rule)
    refuse(module, op.location, what, "");
  location = op.location;
  if (llvm::any_of(op.results, [&](ir::ValueId result) {
        return StringRef(module.typeOf(result)).contains(oldE4M3);
      }))
    note("f8E4M3FNUZ is taken for f8e4m3, as older releases mean it on NVIDIA");
  size_t firstNew = program.values.size();
  try {
    Values results = (this->*rule)(op);
    for (auto [result, value] : llvm::zip(op.results, results)) {
      translated[result] = withHint(op, value);
      if (translated[result] >= firstNew && !module.values[result].name.empty())
        program.values[translated[result]].name = module.values[result].name;
    }
  } catch (const TypeError &error) {
    refuse(module, op.location, "this " + what, error.what());
  }
}

Values Translator::translateBlock(const ir::Block &block,
                                  const Values &arguments) {
  Location outer = location;
  for (auto [argument, value] : llvm::zip_equal(block.arguments, arguments))
    translated[argument] = value;
  for (const ir::Op &op : llvm::drop_end(block.ops))
    translate(op);
  location = outer;
  Values yields;
  for (ir::ValueId yielded : block.ops.back().operands)
    yields.push_back(translated[yielded]);
  return yields;
}

/// Triton's divisibility is that of the start of each run that it knows of. So
/// alone, it is taken to hold for all lanes only where Triton knows of none.
ValueId Translator::withHint(const ir::Op &op, ValueId value) {
  std::optional<int64_t> multiple = op.number("tt.divisibility");
  std::optional<int64_t> run = op.number("tt.contiguity");
  if ((!multiple && !run && !op.find("tt.constancy")) || bitsOf(value))
    return value;
  const Type type = typeOf(value);
  bool hasKnownRuns = run || type.isScalar() || op.name == "tt.load" ||
                      op.name == "arith.muli" || op.name == "arith.shli";
  if (!type.isNumber() || !dtypes::hintable.contains(type.dtype) ||
      type.rank() > 1 || !hasKnownRuns || op.find("tt.constancy")) {
    note("a hint that 'hint' cannot state is dropped");
    return value;
  }
  auto powerOfTwoIn = [](int64_t number, int64_t most) {
    return static_cast<int32_t>(std::clamp<int64_t>(number & -number, 1, most));
  };
  return emit(OpKind::Hint, {value},
              {.multiple = powerOfTwoIn(multiple.value_or(1), 1 << 30),
               .contiguous = powerOfTwoIn(run.value_or(1), type.elements())});
}

void Translator::note(std::string text) {
  notes.emplace(std::move(text), location.line);
}

Type Translator::wantedType(ir::ValueId value) const {
  Type type = typeNamed(module.typeOf(value));
  checkShape(type);
  return type.withDType(ttir::withSign(type.dtype, unsignedValues[value]));
}

ValueId Translator::signedAs(ValueId value, ir::ValueId model) {
  return withSign(value, unsignedValues[model]);
}

Values Translator::alikeOperands(const ir::Op &op, size_t first) {
  Values operands;
  for (ir::ValueId value : llvm::drop_begin(op.operands, first))
    operands.push_back(translated[value]);
  auto *model =
      llvm::find_if(operands, [&](ValueId value) { return !bitsOf(value); });
  bool isUnsigned = readsUnsigned(op).value_or(
      model != operands.end() && program::isUnsigned(dtypeOf(*model)));
  for (ValueId &value : operands)
    value = withSign(value, isUnsigned);
  return operands;
}

Values Translator::indices(llvm::ArrayRef<ir::ValueId> values) {
  Values narrow;
  for (ir::ValueId index : values) {
    ValueId value = withSign(translated[index], false);
    narrow.push_back(cast(value, DType::I32));
    bool isExact = bitsOf(value)
                       ? cast(narrow.back(), dtypeOf(value)) == value
                       : bitWidth(dtypeOf(beforeWidening(value))) <= 32;
    if (!isExact)
      note("64-bit bounds, extents and strides are taken to fit in 32 bits");
  }
  return narrow;
}

} // namespace tilefuzz::harness::ttir
