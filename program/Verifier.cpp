// Checks the launch, the parameters, and the scopes and types of all ops.

#include "program/Verifier.h"

#include "program/Advice.h"
#include "program/Limits.h"
#include "program/Typing.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace tilefuzz::program {

static void require(bool holds, std::string_view message) {
  if (!holds)
    throw TypeError(std::string(message));
}

static void requireWithin(int64_t value, int64_t least, int64_t most,
                          std::string_view what) {
  if (value < least || value > most)
    throw TypeError(fmt::format("{} must be from {} to {}, not {}", what, least,
                                most, value));
}

void checkLaunch(const Launch &launch) {
  for (uint32_t extent : launch.grid)
    requireWithin(extent, 1, limits::instances, "each extent of the grid");
  requireWithin(launch.instances(), 1, limits::instances, "the grid's size");
  requireWithin(launch.warps, 1, limits::warps, "the number of warps");
  require(llvm::isPowerOf2_32(launch.warps),
          "the number of warps must be a power of two");
  requireWithin(launch.stages, 1, limits::stages, "the number of stages");
  requireWithin(launch.ctas, 1, limits::ctas, "the number of CTAs");
  require(llvm::isPowerOf2_32(launch.ctas),
          "the number of CTAs must be a power of two");
}

static void checkSourceCase(const Program &program) {
  require(program.body.ops.empty() &&
              (program.parameters.empty() || !onlyCompiles(program)),
          "a case with a 'source' has no ops, and parameters only as its "
          "'arguments'");
  require(llvm::isPowerOf2_32(program.launch.warps) &&
              llvm::isPowerOf2_32(program.launch.ctas),
          "warps and CTAs must be powers of two");
}

void checkRecipe(const Recipe &recipe, const Type &type) {
  require(type.isPointer() || (recipe.kind == Recipe::Kind::Literals &&
                               recipe.literals.size() == 1),
          "a scalar needs one number as its value");
  require(recipe.kind != Recipe::Kind::Literals || !recipe.literals.empty(),
          "'values' needs at least one number");
  require((recipe.kind == Recipe::Kind::File) == (recipe.tensor != nullptr),
          "a 'file' recipe, and no other, has a tensor");
  for (Bits bits : recipe.literals)
    require(llvm::isUIntN(bitWidth(type.dtype), bits),
            "a literal has more bits than its dtype");
  require(std::isfinite(recipe.high - recipe.low) && recipe.low <= recipe.high,
          "a recipe's bounds must be finite, the lower one first");
  require(std::isfinite(recipe.scale), "a recipe's scale must be finite");
  if (recipe.kind == Recipe::Kind::Whole)
    for (double bound : {recipe.low, recipe.high})
      require(bound == std::trunc(bound) && std::abs(bound) <= 0x1p53,
              "the bounds of 'whole' must be whole numbers within 2^53");
}

namespace {

class Verifier {
public:
  explicit Verifier(const Program &program)
      : program(program), states(program.values.size(), State::Undefined),
        isZero(program.values.size()) {}

  std::optional<Diagnostic> run() {
    try {
      if (program.source)
        checkSourceCase(program);
      else
        checkLaunch(program.launch);
      checkAdvice(program.launch.advice, AdviceInfo::Place::Launch);
      checkParameters();
      require(program.body.arguments.empty() && program.body.yields.empty(),
              "the kernel's body takes and yields nothing");
      checkOps(program.body, 0);
    } catch (const TypeError &error) {
      return Diagnostic{error.what(), location};
    }
    return std::nullopt;
  }

private:
  enum class State : uint8_t { Undefined, Visible, OutOfScope };

  const Program &program;
  std::vector<State> states;
  std::vector<bool> isZero;
  std::vector<ValueId> scope;
  Location location;
  int ops = 0;

  void define(ValueId value) {
    require(value < states.size() && states[value] == State::Undefined,
            "a value is defined twice, or is missing from the value table");
    states[value] = State::Visible;
    scope.push_back(value);
  }

  void use(llvm::ArrayRef<ValueId> values) const {
    for (ValueId value : values)
      require(value < states.size() && states[value] == State::Visible,
              "a value is used where it is not defined");
  }

  void requireTypes(llvm::ArrayRef<ValueId> values, llvm::ArrayRef<Type> types,
                    std::string_view what) const {
    if (values.size() != types.size())
      throw TypeError(fmt::format("expected {} {}s, not {}", types.size(), what,
                                  values.size()));
    for (auto [index, value, type] : llvm::enumerate(values, types))
      if (program.typeOf(value) != type)
        throw TypeError(fmt::format("{} {} must be {}, not {}", what, index + 1,
                                    toString(type),
                                    toString(program.typeOf(value))));
  }

  void checkParameters() {
    int64_t count = 0;
    int64_t elements = 0;
    for (const Parameter &parameter : program.parameters) {
      location = parameter.location;
      requireWithin(++count, 0, limits::parameters, "the number of parameters");
      define(parameter.value);
      checkParameter(parameter);
      elements += parameter.elements;
      requireWithin(elements, 0, limits::totalBufferElements,
                    "the length of all buffers together");
    }
  }

  void checkParameter(const Parameter &parameter) const {
    const Type &type = program.typeOf(parameter.value);
    require(type.isScalar() && !type.isWindow(),
            "a parameter is a buffer or a scalar");
    constexpr DTypeSet scalars =
        dtypes::integers | DTypeSet{DType::F32, DType::F64};
    require(
        type.isPointer() || scalars.contains(type.dtype),
        "a scalar parameter is an integer of 8 bits or more, an f32 or an f64");
    requireWithin(parameter.elements, 1,
                  type.isPointer() ? limits::totalBufferElements : 1,
                  "the length");
    require(parameter.recipes.size() == program.inputSets(),
            "every parameter needs a recipe for each input set");
    requireWithin(static_cast<int64_t>(parameter.recipes.size()), 1,
                  limits::inputSets, "the number of input sets");
    for (const Recipe &recipe : parameter.recipes)
      checkRecipe(recipe, type);
  }

  void checkOps(const Block &block, int depth) {
    for (const Op &op : block.ops) {
      location = op.location;
      requireWithin(++ops, 0, limits::ops, "the number of ops");
      requireWithin(std::ssize(op.results), 0, limits::results,
                    "the number of an op's results");
      use(op.operands);
      checkAdvice(op.attributes.advice, AdviceInfo::Place::Op);
      std::optional<Type> stated;
      if (op.results.size() == 1 && op.result() < states.size())
        stated = program.typeOf(op.result());
      for (const Block &region : op.regions)
        for (ValueId yielded : region.yields)
          require(yielded < states.size(), "a yielded value is not defined");
      std::vector<Type> types = inferTypes(program, op, stated);
      require(op.kind != OpKind::For || !isZero[op.operands[2]],
              "a loop's step cannot be 0");
      RegionTypes wanted = regionTypes(op.form(), types);
      require(op.regions.size() == wanted.regions,
              "the op has the wrong number of regions");
      for (const Block &region : op.regions)
        checkRegion(op, region, wanted, depth + 1);
      for (ValueId result : op.results)
        define(result);
      requireTypes(op.results, types, "result");
      if (op.kind == OpKind::Const)
        isZero[op.result()] = op.attributes.literal == 0;
    }
  }

  void checkRegion(const Op &op, const Block &body, const RegionTypes &wanted,
                   int depth) {
    requireWithin(depth, 1, limits::nesting, "the depth of regions");
    size_t outerScope = scope.size();
    for (ValueId argument : body.arguments)
      define(argument);
    requireTypes(body.arguments, wanted.arguments, "argument");

    checkOps(body, depth);
    location = op.location;
    use(body.yields);
    requireTypes(body.yields, wanted.yields, "yielded value");
    if (op.form() == OpForm::Combine || op.form() == OpForm::Scan)
      checkCombiner(body, llvm::ArrayRef(scope).drop_front(outerScope));
    for (; scope.size() > outerScope; scope.pop_back())
      states[scope.back()] = State::OutOfScope;
  }

  void checkCombiner(const Block &body, llvm::ArrayRef<ValueId> own) {
    auto requireOwn = [&](llvm::ArrayRef<ValueId> values) {
      for (ValueId value : values)
        require(llvm::is_contained(own, value),
                "a combiner cannot use values from outside it");
    };
    requireOwn(body.yields);
    for (const Op &op : body.ops) {
      location = op.location;
      require((op.kind == OpKind::Const || isElementwise(op.form())) &&
                  program.typeOf(op.result()).isScalar(),
              "a combiner holds only scalar constants and elementwise ops");
      requireOwn(op.operands);
    }
  }
};

} // namespace

std::optional<Diagnostic> verify(const Program &program) {
  return Verifier(program).run();
}

} // namespace tilefuzz::program
