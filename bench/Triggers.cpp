// One predicate on an op for each shape. Those named after a case in
// corpus/field/ or a bug ask for the whole combination that it has.

#include "bench/Triggers.h"

#include "bench/Trace.h"
#include "oracle/Oracle.h"
#include "program/Analysis.h"
#include "program/Builder.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::bench {
namespace {

using namespace program;

class Matcher {
public:
  explicit Matcher(const Program &program)
      : program(program), defining(definitions(program)) {}

  bool carriesBf16(const Op &op) const {
    return isLoop(op) && llvm::any_of(op.results, [&](ValueId id) {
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

  bool widensIntoF64Dot(const Op &op) const {
    return op.kind == OpKind::Dot && dtypeOf(op.result()) == DType::F64 &&
           isLargeEnough(op) &&
           llvm::any_of(factorsOf(op), [&](ValueId factor) {
             const Op *source = loadBehind(factor, OpKind::Cast);
             return source && isFloat(dtypeOf(source->result())) &&
                    dtypeOf(source->result()) != DType::F64;
           });
  }

  /// One warp widens 128 e5m2s a thread to f16, and stores their zero padding.
  bool storesLargePadding(const Op &op) const {
    if (!writesMemory(op) || dtypeOf(op.operands[1]) != DType::F16 ||
        program.launch.warps != 1 ||
        program.typeOf(op.operands[1]).elements() < 128 * 32)
      return false;
    const Op *source = loadBehind(op.operands[1], OpKind::Cast);
    if (!source || dtypeOf(source->result()) != DType::F8E5M2 ||
        !otherOf(*source))
      return false;
    const Op *other = defining[*otherOf(*source)];
    return other && other->kind == OpKind::Const &&
           other->attributes.literal == 0 &&
           llvm::any_of(trace(program, 0, 0), [&](const Execution &execution) {
             return execution.op == other &&
                    llvm::is_contained(execution.live, true);
           });
  }

  /// The outputs would differ if the one loop inside made a trip where its
  /// run-time bounds are reversed.
  bool flattensReversedLoop(const Op &op) const {
    if (!op.attributes.loop.flatten || countIn(op, OpKind::For) != 1)
      return false;
    const Op &inner =
        *std::ranges::find(op.regions[0].ops, OpKind::For, &Op::kind);
    if (defining[ForOperands(inner).to] &&
        defining[ForOperands(inner).to]->kind == OpKind::Const)
      return false;
    Program faulty = withTripIfReversed(ForOperands(inner).counter);
    size_t set = program.inputSets() - 1;
    oracle::Prediction right(program, set, oracle::Contract::weakest());
    oracle::Prediction wrong(faulty, set, oracle::Contract::weakest());
    return !right.undefined() && !wrong.undefined() &&
           !right.compare(wrong.representative()).empty();
  }

  bool pipelinesDot(const Op &op) const {
    int stages = op.attributes.loop.stages;
    if (op.kind != OpKind::For || (stages ? stages : program.launch.stages) < 2)
      return false;
    const std::vector<Op> &body = op.regions[0].ops;
    auto isLoadedInBody = [&](ValueId factor) {
      const Op *source = loadBehind(factor, OpKind::Transpose);
      return llvm::any_of(body, [&](const Op &one) { return &one == source; });
    };
    return llvm::any_of(body, [&](const Op &inner) {
      return inner.kind == OpKind::Dot && isLargeEnough(inner) &&
             llvm::any_of(factorsOf(inner), isLoadedInBody);
    });
  }

  bool suitsTensorCores(const Op &op) const {
    return op.kind == OpKind::Dot && isLargeEnough(op) &&
           (bitWidth(dtypeOf(op.operands[0])) <= 16 ||
            op.attributes.precision == Precision::Tf32);
  }

  bool isSmallDot(const Op &op) const {
    return op.kind == OpKind::Dot && !isLargeEnough(op);
  }

private:
  const Program &program;
  std::vector<const Op *> defining;

  DType dtypeOf(ValueId value) const { return program.typeOf(value).dtype; }

  static llvm::ArrayRef<ValueId> factorsOf(const Op &dot) {
    return llvm::ArrayRef(dot.operands).take_front(2);
  }

  /// Every release of Triton takes these extents.
  bool isLargeEnough(const Op &dot) const {
    const Type &left = program.typeOf(dot.operands[0]);
    const Shape &result = program.typeOf(dot.result()).shape;
    return left.shape.back() >= (bitWidth(left.dtype) == 8 ? 32 : 16) &&
           std::min(result.back(), result.end()[-2]) >= 16;
  }

  /// The load that gives `value`, directly or through ops of one kind.
  const Op *loadBehind(ValueId value, OpKind through) const {
    const Op *source = defining[value];
    while (source && source->kind == through)
      source = defining[source->operands[0]];
    using enum OpKind;
    return source &&
                   llvm::is_contained({Load, LoadBlock, LoadDesc}, source->kind)
               ? source
               : nullptr;
  }

  /// A copy in which the loop over `counter` runs once if it ends a whole step
  /// or more below its start.
  Program withTripIfReversed(ValueId counter) const {
    Program copy = program;
    auto isThatLoop = [&](const Op &op) {
      return op.kind == OpKind::For && ForOperands(op).counter == counter;
    };
    walk(copy.body, [&](Op &outer) {
      if (outer.kind != OpKind::For)
        return;
      std::vector<Op> &body = outer.regions[0].ops;
      auto inner = llvm::find_if(body, isThatLoop);
      if (inner == body.end())
        return;
      ForOperands loop(*inner);
      std::vector<Op> before;
      Builder builder(copy, before);
      ValueId limit = builder.emit(OpKind::Sub, {loop.from, loop.step});
      ValueId isReversed = builder.emit(OpKind::Le, {loop.to, limit});
      ValueId once = builder.emit(OpKind::Add, {loop.from, loop.step});
      ValueId isUpward = builder.emit(OpKind::Lt, {loop.from, once});
      ValueId errs = builder.emit(OpKind::And, {isReversed, isUpward});
      inner->operands[1] = builder.emit(OpKind::Where, {errs, once, loop.to});
      body.insert(inner, before.begin(), before.end());
    });
    return copy;
  }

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
  bool loadsMasked(const Op &op) const {
    return op.kind == OpKind::Load && maskOf(op);
  }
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
    {"as in the widened f64 dot bug", &Matcher::widensIntoF64Dot},
    {"as in the e5m2 padding bug", &Matcher::storesLargePadding},
    {"as in the flattened loop bug", &Matcher::flattensReversedLoop},
    {"matmul loop that can be pipelined", &Matcher::pipelinesDot},
    {"dot for tensor cores", &Matcher::suitsTensorCores},
    {"dot that may be too small", &Matcher::isSmallDot},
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
