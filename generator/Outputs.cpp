// Traces visibility backwards from the stores, and adds the missing ones.

#include "generator/Outputs.h"

#include "generator/Moves.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator {

/// Whether a cast keeps changes of 2^-6 in a float, or of 1 in an integer.
static bool keepsErrors(DType from, DType to) {
  if (isInteger(to))
    return isInteger(from) && to != DType::I1;
  return isFloat(from) ? !isFp8(to) : bitWidth(to) >= 32 || bitWidth(from) <= 8;
}

bool passesErrors(const Program &program, const Op &op) {
  if (op.kind == OpKind::Cast)
    return keepsErrors(subjectDType(program, op),
                       program.typeOf(op.result()).dtype);
  if (op.form() == OpForm::Compare)
    return subjectDType(program, op) == DType::I1;
  if (op.kind == OpKind::Div)
    return isFloat(subjectDType(program, op));
  // One term is lost in a sum that is rounded to 16 bits.
  using enum OpKind;
  if (llvm::is_contained({ReduceSum, Reduce, Scan, AtomicAdd},
                         throughPointers(op.kind))) {
    DType dtype = subjectDType(program, op);
    return !DTypeSet{DType::F16, DType::BF16}.contains(dtype) &&
           (op.regions.empty() ||
            llvm::all_of(op.regions[0].ops, [&](const Op &inner) {
              return passesErrors(program, inner);
            }));
  }
  return !llvm::is_contained(
      {Min,    Max,       And,       Or,        Shr,       Floor,     Ceil,
       Clamp,  Cos,       Erf,       Tanh,      Erfc,      Cosh,      Trunc,
       Round,  Rint,      Histogram, AtomicCas, ReduceMax, ReduceMin, ArgMax,
       ArgMin, AtomicMin, AtomicMax, AtomicAnd, AtomicOr},
      throughPointers(op.kind));
}

namespace {

struct Tracer {
  const Program &program;
  std::vector<Visibility> seen;
  std::vector<bool> isPooled;

  void raise(llvm::ArrayRef<ValueId> values, Visibility level) {
    for (ValueId value : values)
      seen[value] = std::max(seen[value], level);
  }

  Visibility levelOf(const Op &op) const {
    if (op.results.empty() || isLoop(op) || op.kind == OpKind::If)
      return Visibility::Clear;
    Visibility level = Visibility::Unused;
    for (ValueId result : op.results)
      level =
          std::max(level, isPooled[result] ? Visibility::Clear : seen[result]);
    return level;
  }

  void trace(llvm::ArrayRef<Op> ops) {
    for (const Op &op : llvm::reverse(ops)) {
      for (const Block &body : op.regions) {
        raise(body.yields, Visibility::Clear);
        trace(body.ops);
      }
      Visibility level = levelOf(op);
      if (!passesErrors(program, op))
        level = std::min(level, Visibility::Faint);
      raise(op.operands, level);
    }
  }
};

} // namespace

std::vector<Visibility> visibilities(const Draft &draft) {
  size_t count = draft.program.values.size();
  Tracer tracer{draft.program, std::vector<Visibility>(count),
                std::vector<bool>(count)};
  for (const Scope &scope : draft.scopes) {
    for (ValueId value : scope.pool)
      tracer.isPooled[value] = true;
    tracer.raise(scope.yields, Visibility::Clear);
    for (const Carry &carry : scope.carries)
      tracer.raise({carry.initial, carry.next}, Visibility::Clear);
  }
  for (const Scope &scope : llvm::reverse(draft.scopes))
    tracer.trace(scope.ops);
  return std::move(tracer.seen);
}

void storeLeftovers(Draft &draft) {
  std::vector<Visibility> seen = visibilities(draft);
  // A further use can keep an optimiser from matching, so some go without.
  bool storesFaint = draft.dice.chance(0.92);
  for (ValueId value : std::vector(draft.scopes.back().pool)) {
    if (seen[value] == Visibility::Clear ||
        (seen[value] == Visibility::Faint && !storesFaint))
      continue;
    auto build = [&] { depart(draft, value); };
    for (int tries = 0; tries < 4 && !draft.attempt(build); ++tries)
      continue;
  }
}

} // namespace tilefuzz::generator
