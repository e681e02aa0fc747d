// Places ops in scopes, and takes them back.

#include "generator/Draft.h"

#include "program/Analysis.h"
#include "program/Builder.h"
#include "program/Typing.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator {
namespace {

/// The lengths of a scope's lists.
struct Mark {
  size_t carries, ops, pool, frames, conditions;

  explicit Mark(const Scope &scope)
      : carries(scope.carries.size()), ops(scope.ops.size()),
        pool(scope.pool.size()), frames(scope.frames.size()),
        conditions(scope.conditions.size()) {}

  void restore(Scope &scope) const {
    scope.carries.resize(carries);
    scope.ops.resize(ops);
    scope.pool.resize(pool);
    scope.frames.resize(frames);
    scope.conditions.resize(conditions);
  }
};

} // namespace

Draft::Draft(Dice &dice, const Style &style)
    : dice(dice), style(style),
      preview(program, style.inputSets.size(), style.length()), scopes(1) {
  program.launch = style.launch;
}

size_t Draft::depthOf(ValueId value) const {
  return value < depths.size() ? depths[value] : 0;
}

void Draft::setDepth(ValueId value, size_t depth) {
  depths.resize(program.values.size());
  depths[value] = depth;
}

size_t Draft::loops() const {
  return llvm::count_if(scopes, std::mem_fn(&Scope::isLoop));
}

int64_t Draft::repeats() const {
  int64_t count = 1;
  for (const Scope &scope : scopes)
    for (const Sweep &sweep : scope.sweeps)
      count *= sweep.trips;
  return count;
}

// Values and parameters are not taken back: an id is never used twice, so the
// preview cannot confuse two values, and `finish` removes what is dead.
bool Draft::attempt(llvm::function_ref<void()> build) {
  preview.settle();
  llvm::SmallVector<Mark, 4> marks(scopes.begin(), scopes.end());
  auto undo = [&] {
    preview.discardQueue();
    scopes.resize(marks.size());
    for (auto [mark, scope] : llvm::zip_equal(marks, scopes))
      mark.restore(scope);
    return false;
  };
  try {
    build();
    preview.settle();
    return true;
  } catch (const Rejected &) {
    return undo();
  } catch (const program::TypeError &) {
    // Rules meet each other's values in more ways than any of them foresees.
    return undo();
  }
}

void Draft::requireAllowed(const Op &op) {
  if (style.without().empty())
    return;
  program.body.ops = {op};
  std::set<std::string> names = features(program);
  program.body.ops.clear();
  require(llvm::all_of(names, [&](auto &name) { return style.allows(name); }));
}

void Draft::place(Op op, size_t depth) {
  requireAllowed(op);
  for (ValueId result : op.results)
    setDepth(result, depth);
  scopes[depth].ops.push_back(std::move(op));
}

size_t Draft::depthFor(OpKind kind, llvm::ArrayRef<ValueId> operands) const {
  using enum OpKind;
  bool isData = throughPointers(kind) == Load || isDot(kind);
  size_t least = 0;
  for (ValueId operand : operands) {
    least = std::max(least, depthOf(operand));
    isData |= llvm::is_contained(scopes[depthOf(operand)].pool, operand);
  }
  for (size_t inner = depth(); isData && inner > least; --inner)
    if (scopes[inner].owner == If)
      return inner;
  return least;
}

ValueId Draft::emit(std::string_view name, OpKind kind, Values operands,
                    Attributes attributes, const std::optional<Type> &stated) {
  size_t depth = depthFor(kind, operands);
  Op op =
      makeOp(program, kind, std::move(operands), std::move(attributes), stated);
  ValueId result = op.result();
  for (const Op &other : scopes[depth].ops) {
    if (other.kind != kind || other.operands != op.operands ||
        other.attributes != op.attributes)
      continue;
    // The printer writes a nameless constant as a number, so it stays apart.
    const Value &twin = program.values[other.result()];
    if (twin.type == program.typeOf(result) &&
        twin.name.empty() == name.empty())
      return other.result();
  }
  program.values[result].name = name;
  preview.enqueue(op);
  place(std::move(op), depth);
  return result;
}

Values Draft::add(std::string_view name, Op op) {
  Values results = op.results;
  for (ValueId result : results)
    program.values[result].name = name;
  preview.enqueue(op);
  place(std::move(op), depth());
  return results;
}

void Draft::store(OpKind kind, Values operands, Attributes attributes) {
  place(makeOp(program, kind, std::move(operands), std::move(attributes)),
        depth());
}

void Draft::offer(ValueId value) {
  std::vector<ValueId> &pool = scopes[depthOf(value)].pool;
  if (!llvm::is_contained(pool, value))
    pool.push_back(value);
}

ValueId Draft::openLoop(OpKind kind, std::string_view counterName,
                        Values bounds, Sweep sweep) {
  ValueId counter = program.addValue(Type(), std::string(counterName));
  sweep.position.runTime = counter;
  preview.enterLoop(bounds, {counter});
  scopes.push_back({.owner = kind,
                    .sweeps = {sweep},
                    .counter = counter,
                    .bounds = std::move(bounds)});
  setDepth(counter, depth());
  return counter;
}

ValueId Draft::carry(std::string_view name, ValueId initial) {
  assert(depthOf(initial) < depth() && "it must be defined before the loop");
  ValueId argument = program.addValue(typeOf(initial), std::string(name));
  setDepth(argument, depth());
  Scope &scope = scopes.back();
  Values operands = scope.bounds;
  operands.push_back(initial);
  preview.enterLoop(operands, {scope.counter, argument});
  scope.carries.push_back({argument, initial, argument});
  return argument;
}

void Draft::yield(ValueId argument, ValueId next) {
  for (Carry &carry : scopes.back().carries)
    if (carry.argument == argument)
      carry.next = next;
}

Values Draft::closeFor(LoopOptions options, llvm::ArrayRef<ValueId> arguments) {
  const Scope &scope = scopes.back();
  return closeLoop(scope.bounds, {.arguments = {scope.counter}}, options,
                   arguments);
}

Values Draft::closeWhile(ValueId go, ValueId again, ValueId nextCounter,
                         llvm::ArrayRef<ValueId> arguments) {
  Scope &scope = scopes.back();
  scope.carries.push_back({scope.counter, scope.bounds[0], nextCounter});
  return closeLoop({go}, {.yields = {again}}, {}, arguments);
}

/// `header` and `body` hold what comes before the carried values.
Values Draft::closeLoop(Values header, Block body, LoopOptions options,
                        llvm::ArrayRef<ValueId> arguments) {
  Scope scope = std::move(scopes.back());
  scopes.pop_back();
  body.ops = std::move(scope.ops);
  for (const Carry &carry : scope.carries) {
    header.push_back(carry.initial);
    body.arguments.push_back(carry.argument);
    body.yields.push_back(carry.next);
  }
  Op loop = makeOp(program, *scope.owner, header, {.loop = options});
  loop.regions.push_back(std::move(body));
  Values all = add("", std::move(loop));

  Values results(arguments.size());
  for (auto [carry, result] : llvm::zip_equal(scope.carries, all)) {
    program.values[result].name = "last_" + program.values[carry.argument].name;
    for (auto [argument, wanted] : llvm::zip_equal(arguments, results))
      if (argument == carry.argument)
        wanted = result;
  }
  return results;
}

Program Draft::finish() && {
  program.body.ops = std::move(scopes[0].ops);
  for (Parameter &parameter : program.parameters)
    parameter.recipes.resize(preview.inputSets());
  removeDeadCode(program);
  std::ranges::sort(program.parameters, {}, [&](const Parameter &parameter) {
    return std::pair(!program.isBuffer(parameter), parameter.value);
  });
  return std::move(program);
}

} // namespace tilefuzz::generator
