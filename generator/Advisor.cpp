// The table of habits. A habit only has to fit roughly, since a target ignores
// advice that it cannot follow.

#include "generator/Advisor.h"

#include "program/Advice.h"
#include "program/Analysis.h"
#include "program/edit/Graph.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace tilefuzz::generator {

using namespace program;

namespace {

/// One op, or the launch, that a habit may advise.
struct Place {
  const Program &program;
  llvm::ArrayRef<const Op *> defining;
  Dice &dice;
  /// Null for the launch.
  const Op *op;
  Advice &advice;

  bool is(std::initializer_list<OpKind> kinds) const {
    return llvm::is_contained(kinds, op->kind);
  }
  bool isFedBy(std::initializer_list<OpKind> kinds) const {
    return llvm::any_of(op->operands, [&](ValueId operand) {
      return defining[operand] &&
             llvm::is_contained(kinds, defining[operand]->kind);
    });
  }
  /// Whether it is an op whose operands Triton converts.
  bool converts() const {
    return op->form() == OpForm::Binary || op->form() == OpForm::Compare ||
           is({OpKind::Where, OpKind::AddPtr, OpKind::Load, OpKind::Store});
  }
};

/// The value of the advice, or nothing where the habit does not fit.
using Draw = std::string (*)(Place &);

struct Habit {
  AdviceKind kind;
  /// In percent, of the programs that have habits.
  int share;
  Draw draw;
  /// About how many places of a program get it at most, if that is limited.
  int most = 0;
};

std::string wordIf(bool fits, const char *word) { return fits ? word : ""; }

int countAllOps(const Op &op) {
  int count = 0;
  for (const Block &region : op.regions)
    walk(region, [&](const Op &inner) {
      count += isDot(inner.kind) || isLoop(inner) ? 20 : 1;
    });
  return count;
}

/// Every step is compiled, so a long body gets few.
std::string drawSteps(Place &at) {
  if (!at.is({OpKind::For}) || at.op->attributes.loop.specialize)
    return "";
  int steps = at.dice.pick({2, 4, 8, 16, 32, 64});
  return std::to_string(
      std::clamp(500 / std::max(countAllOps(*at.op), 1), 1, steps));
}

std::string drawCall(Place &at, const char *way) {
  at.advice[AdviceKind::Span] = std::to_string(at.dice.pick({1, 2, 4, 8, 30}));
  return way;
}

/// A run that takes only scalars most often starts the kernel, or a load.
std::string drawNoInline(Place &at) {
  bool fits = at.op == &at.program.body.ops.front() || isAccess(*at.op) ||
              isLoop(*at.op);
  return fits ? drawCall(at, "noinline") : "";
}

/// Each thread of the launch must still get its registers.
std::string drawRegisters(Place &at) {
  int count = at.dice.pick({32, 40, 64, 96, 128, 168});
  bool fits = count * 32 * at.program.launch.warps <= 65536;
  walk(at.program.body, [&](const Op &op) {
    fits &= !op.attributes.loop.specialize && (!isDot(op.kind) || count >= 128);
  });
  return fits ? std::to_string(count) : "";
}

bool isPlainLoad(const Place &at) {
  return at.is({OpKind::Load, OpKind::LoadBlock});
}
bool isPlainStore(const Place &at) {
  return at.is({OpKind::Store, OpKind::StoreBlock});
}

constexpr auto habits = [] {
  using enum OpKind;
  using Kind = AdviceKind;
  return std::to_array<Habit>({
      {Kind::Shapes, 60,
       [](Place &at) {
         return wordIf(at.converts() && at.isFedBy({Splat, Broadcast, Expand}),
                       "implied");
       }},
      {Kind::DTypes, 60,
       [](Place &at) {
         return wordIf(at.converts() && at.isFedBy({Cast}), "implied");
       }},
      {Kind::Numbers, 60,
       [](Place &at) {
         return wordIf(at.converts() && at.isFedBy({Const}), "plain");
       }},

      {Kind::Spell, 25,
       [](Place &at) {
         return wordIf(
             at.is({Abs, Cos, Exp, Log, Sin, Sqrt, Flip, Gather, Reshape, Split,
                    Store, Transpose, Broadcast, Histogram}) ||
                 llvm::is_contained(
                     {OpForm::Reduce, OpForm::ArgReduce, OpForm::Atomic},
                     at.op->form()),
             "method");
       }},
      {Kind::Spell, 15,
       [](Place &at) {
         return wordIf(
             at.is({Add, Sub, Mul, Div, And, Or, Not, Min, Max, Cast, Expand}),
             "function");
       }},
      {Kind::Spell, 25,
       [](Place &at) {
         return wordIf(at.is({Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr,
                              AddPtr, Dot}),
                       "update");
       }},
      {Kind::Spell, 25,
       [](Place &at) { return wordIf(at.is({Div, Sqrt}), "precise"); }},
      {Kind::Spell, 15,
       [](Place &at) { return wordIf(at.is({And, Or, Xor}), "assembly"); }},
      {Kind::Spell, 6,
       [](Place &at) { return wordIf(at.is({AddPtr}), "integer"); }, 2},
      {Kind::Spell, 25,
       [](Place &at) {
         return wordIf(at.is({For}) && at.op->results.size() > 1, "tuple");
       }},
      {Kind::Spell, 50,
       [](Place &at) {
         bool fits = at.is({Reshape, Div, ArgMax, ArgMin, ReduceSum, ReduceMax,
                            ReduceMin, Reduce, Scan}) ||
                     (at.is({Expand}) &&
                      at.isFedBy({ReduceSum, ReduceMax, ReduceMin})) ||
                     (at.is({Const}) &&
                      (at.op->attributes.literal == 0 ||
                       at.op->attributes.literal == at.program.launch.grid[0]));
         return wordIf(fits, "library");
       }},

      {Kind::Call, 20, [](Place &at) { return drawCall(at, "inline"); }, 3},
      {Kind::Call, 10, [](Place &at) { return drawCall(at, "tuple"); }, 3},
      {Kind::Call, 15, drawNoInline, 2},
      {Kind::Call, 8,
       [](Place &at) { return wordIf(isElementwise(at.op->form()), "map"); },
       4},
      {Kind::Branch, 40,
       [](Place &at) {
         return wordIf(at.is({If}) && !at.op->results.empty(), "assign");
       }},
      {Kind::Branch, 30,
       [](Place &at) {
         return wordIf((at.is({If}) && at.op->results.size() == 1) ||
                           (at.is({Where}) && at.isFedBy({Splat})),
                       "expression");
       }},
      {Kind::Branch, 35,
       [](Place &at) { return wordIf(at.is({If}), "return"); }, 2},
      {Kind::Guard, 15,
       [](Place &at) {
         return wordIf(llvm::any_of(at.program.body.ops,
                                    [&](const Op &op) { return &op == at.op; }),
                       "return");
       },
       2},
      {Kind::Steps, 25, drawSteps, 1},
      {Kind::Licm, 12, [](Place &at) { return wordIf(isLoop(*at.op), "off"); }},
      {Kind::MultiBuffer, 15,
       [](Place &at) { return wordIf(at.is({For}), "off"); }},

      {Kind::Cache, 15,
       [](Place &at) -> std::string {
         if (isPlainLoad(at))
           return at.dice.pick({"ca", "cg", "cv"});
         return isPlainStore(at) ? at.dice.pick({"wb", "cg", "cs", "wt"}) : "";
       }},
      {Kind::Evict, 15,
       [](Place &at) {
         return wordIf(isPlainLoad(at) || isPlainStore(at),
                       at.dice.pick({"first", "last"}));
       }},
      {Kind::Volatile, 8,
       [](Place &at) { return wordIf(isPlainLoad(at), "on"); }},
      {Kind::Semantics, 50,
       [](Place &at) {
         return wordIf(at.op->form() == OpForm::Atomic,
                       at.dice.pick({"acquire", "release", "acq_rel"}));
       }},
      {Kind::Scope, 40,
       [](Place &at) {
         return wordIf(at.op->form() == OpForm::Atomic,
                       at.dice.pick({"cta", "sys"}));
       }},

      {Kind::Fusion, 20, [](Place &) { return std::string("off"); }},
      {Kind::Ftz, 10, [](Place &) { return std::string("off"); }},
      {Kind::Registers, 10, drawRegisters},
      {Kind::Specialization, 8, [](Place &) { return std::string("off"); }},
      {Kind::Debug, 8, [](Place &) { return std::string("on"); }},
      // An assertion is compiled only with `debug`.
      {Kind::Guard, 80,
       [](Place &at) {
         return wordIf(at.is({Range}) &&
                           at.program.launch.advice.contains(Kind::Debug),
                       "assert");
       }},
      {Kind::Guard, 6,
       [](Place &at) {
         // Each element of a thread becomes a call.
         return wordIf(at.op->results.size() == 1 &&
                           at.program.typeOf(at.op->result()).elements() <=
                               int64_t(256) * at.program.launch.warps,
                       "print");
       },
       2},
      {Kind::Spell, 12,
       [](Place &at) { return wordIf(at.is({Load, Store}), "atomic"); }, 3},
      {Kind::Spell, 15,
       [](Place &at) {
         return wordIf(at.is({Load}) && !maskOf(*at.op) &&
                           isInteger(at.program.typeOf(at.op->result()).dtype),
                       "poll");
       },
       2},
      {Kind::Semantics, 50,
       [](Place &at) {
         std::string_view way = adviceOf(*at.op, Kind::Spell);
         return wordIf(way == "atomic" || way == "poll", "acq_rel");
       }},
      {Kind::Schedule, 8, [](Place &) { return std::string("registers"); }},
      {Kind::WorkStealing, 25, [](Place &) { return std::string("on"); }},
      {Kind::Reparse, 20, [](Place &) { return std::string("on"); }},
  });
}();

bool isAllowed(AdviceKind kind, const Options &options) {
  return !options.without.contains("advice") &&
         !options.without.contains(featureOf(kind)) &&
         (kind != AdviceKind::Call || isAllowed(AdviceKind::Span, options));
}

void apply(const Habit &habit, Program &program, Dice &dice) {
  std::vector<const Op *> defining = definitions(program);
  std::vector<std::pair<Advice *, Advice>> changes;
  auto consider = [&](const Op *op, Advice &advice) {
    Advice changed = advice;
    Place place{program, defining, dice, op, changed};
    if (std::string value = habit.draw(place); !value.empty()) {
      changed[habit.kind] = std::move(value);
      changes.emplace_back(&advice, std::move(changed));
    }
  };
  if (info(habit.kind).place == AdviceInfo::Place::Launch)
    consider(nullptr, program.launch.advice);
  else
    walk(program.body, [&](Op &op) { consider(&op, op.attributes.advice); });

  dice.shuffle(changes);
  size_t count = changes.size();
  if (habit.most > 0)
    count = std::min<size_t>(count, dice.between(1, habit.most));
  else if (dice.chance(0.4))
    count = (count + 2) / 3;
  for (auto &[advice, changed] :
       llvm::MutableArrayRef(changes).take_front(count))
    *advice = std::move(changed);
  // A nameless constant stands in a case as a bare number.
  walk(program.body, [&](Op &op) {
    if (op.kind == OpKind::Const && program.values[op.result()].name.empty())
      op.attributes.advice.clear();
  });
}

} // namespace

void addHabits(Program &program, Dice &dice, const Options &options) {
  double zeal = dice.pick({0.0, 0.5, 1.0, 1.0});
  for (const Habit &habit : habits)
    if (dice.chance(zeal * habit.share / 100) && isAllowed(habit.kind, options))
      apply(habit, program, dice);
}

void addHabit(Program &program, Dice &dice, const Options &options) {
  auto weights = llvm::map_to_vector(habits, [&](const Habit &habit) {
    return isAllowed(habit.kind, options) ? habit.share : 0;
  });
  if (std::optional<size_t> index = dice.weighted(weights))
    apply(habits[*index], program, dice);
}

} // namespace tilefuzz::generator
