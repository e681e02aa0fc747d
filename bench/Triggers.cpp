// One predicate on an op for each shape. Those named after a case in
// corpus/field/ ask for the whole combination that the case has.

#include "bench/Triggers.h"

#include "oracle/Oracle.h"
#include "program/Analysis.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::bench {
namespace {

using namespace program;

class Matcher {
public:
  explicit Matcher(const Program &program)
      : program(program), defining(definitions(program)) {}

  bool carriesBf16(const Op &op) const {
    return op.kind == OpKind::For && llvm::any_of(op.results, [&](ValueId id) {
             const Type &type = program.typeOf(id);
             return type.isNumber() && !type.isScalar() &&
                    type.dtype == DType::BF16;
           });
  }

  bool padsFp8(const Op &op) const {
    return op.kind == OpKind::LoadBlock && isFp8(dtypeOf(op.result())) &&
           !op.attributes.checkedAxes.empty() &&
           op.attributes.padding == Padding::Zero;
  }

  bool widensFp8WithMode(const Op &op) const {
    return op.attributes.rounding != Rounding::Unstated &&
           isFp8(dtypeOf(op.operands[0])) && !isFp8(dtypeOf(op.result()));
  }

  bool chainsDots(const Op &op) const {
    const Op *left =
        op.kind == OpKind::Dot ? defining[op.operands[0]] : nullptr;
    const Op *first = left && left->kind == OpKind::Cast
                          ? defining[left->operands[0]]
                          : nullptr;
    return first && first->kind == OpKind::Dot &&
           bitWidth(dtypeOf(left->result())) <
               bitWidth(dtypeOf(first->result()));
  }

  /// The outputs hold an infinity that a finite constant would not give.
  bool showsInfinity(const Op &op) const {
    const Op *infinity = infinityOf(op);
    if (!infinity)
      return false;
    return countInfinities({}) >
           countInfinities([&](const oracle::Definition &definition,
                               oracle::Tile &tile) {
             if (&definition.op == infinity)
               tile = oracle::Tile::exactly(tile.type,
                                            encodeFloat(tile.type.dtype, 1));
           });
  }

  bool accumulatorHang(const Op &op) const {
    return carriesBf16(op) && countIn(op, OpKind::Dot) >= 2 &&
           countIn(op, OpKind::ReduceMax) > 0;
  }

  bool paddedBlockDot(const Op &op) const {
    return op.kind == OpKind::Dot && dependsOn(op, &Matcher::padsFp8);
  }

  bool widenScale(const Op &op) const {
    return op.kind == OpKind::Mul && dependsOn(op, &Matcher::widensFp8WithMode);
  }

  bool chainedBf16(const Op &op) const {
    return chainsDots(op) && dtypeOf(op.operands[0]) == DType::BF16;
  }

  bool maskedInfinityDot(const Op &op) const {
    return op.kind == OpKind::For &&
           llvm::any_of(op.regions[0].ops, [&](const Op &inner) {
             return inner.kind == OpKind::Add &&
                    dependsOn(inner, &Matcher::selectsInfinity) &&
                    dependsOn(inner, &Matcher::multipliesMasked);
           });
  }

private:
  const Program &program;
  std::vector<const Op *> defining;

  DType dtypeOf(ValueId value) const { return program.typeOf(value).dtype; }

  static int countIn(const Op &loop, OpKind kind) {
    return llvm::count_if(loop.regions[0].ops,
                          [&](const Op &op) { return op.kind == kind; });
  }

  /// Looks back through a few ops.
  bool dependsOn(const Op &op, bool (Matcher::*matches)(const Op &) const,
                 int reach = 3) const {
    return reach > 0 && llvm::any_of(op.operands, [&](ValueId value) {
             const Op *source = defining[value];
             return source && ((this->*matches)(*source) ||
                               dependsOn(*source, matches, reach - 1));
           });
  }

  const Op *infinityOf(const Op &op) const {
    if (op.kind != OpKind::Where || !isFloat(dtypeOf(op.result())))
      return nullptr;
    for (ValueId choice : llvm::drop_begin(op.operands)) {
      const Op *source = defining[choice];
      if (source && source->kind == OpKind::Const &&
          std::isinf(decodeFloat(dtypeOf(choice), source->attributes.literal)))
        return source;
    }
    return nullptr;
  }

  bool selectsInfinity(const Op &op) const { return infinityOf(op); }
  bool loadsMasked(const Op &op) const { return maskOf(op).has_value(); }
  bool multipliesMasked(const Op &op) const {
    return op.kind == OpKind::Dot && dependsOn(op, &Matcher::loadsMasked);
  }

  /// In all buffers, after a run on the first input set.
  int64_t countInfinities(oracle::Observer observer) const {
    oracle::Prediction run(program, 0, oracle::Contract::weakest(),
                           std::move(observer));
    if (run.undefined())
      return 0;
    Memory memory = run.representative();
    int64_t count = 0;
    for (auto [parameter, bytes] : llvm::zip(program.parameters, memory)) {
      DType dtype = dtypeOf(parameter.value);
      for (int64_t at = 0; isFloat(dtype) && at < parameter.elements; ++at)
        count += std::isinf(decodeFloat(dtype, readElement(bytes, dtype, at)));
    }
    return count;
  }
};

struct Trigger {
  std::string_view name;
  bool (Matcher::*matches)(const Op &) const;
};

constexpr auto triggerTable = std::to_array<Trigger>({
    {"loop carries a bf16 tile", &Matcher::carriesBf16},
    {"checked, zero-padded fp8 block load", &Matcher::padsFp8},
    {"fp8 widened with a rounding mode", &Matcher::widensFp8WithMode},
    {"narrowed dot is left operand of a dot", &Matcher::chainsDots},
    {"infinity of a where shows at an output", &Matcher::showsInfinity},
    {"as in bf16-accumulator-hang", &Matcher::accumulatorHang},
    {"as in fp8-padded-block-load", &Matcher::paddedBlockDot},
    {"as in fp8-widen-scale", &Matcher::widenScale},
    {"as in bf16-chained-dot", &Matcher::chainedBf16},
    {"as in masked-where-inf-dot", &Matcher::maskedInfinityDot},
});

} // namespace

std::vector<std::string> triggerNames() {
  std::vector<std::string> names;
  names.reserve(triggerTable.size());
  for (const Trigger &trigger : triggerTable)
    names.emplace_back(trigger.name);
  return names;
}

std::vector<std::string> triggersOf(const Program &program) {
  Matcher matcher(program);
  std::vector<std::string> names;
  for (const Trigger &trigger : triggerTable) {
    bool found = false;
    walk(program.body, [&](const Op &op) {
      found = found || (matcher.*trigger.matches)(op);
    });
    if (found)
      names.emplace_back(trigger.name);
  }
  return names;
}

} // namespace tilefuzz::bench
