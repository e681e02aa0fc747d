// Writes out sorts as bitonic networks, and random numbers as Philox's rounds.

#include "harness/emit/Legalize.h"

#include "oracle/Philox.h"

namespace tilefuzz::harness::emit {

using namespace program;
using enum OpKind;

namespace {

class Writer : Builder {
public:
  Writer(Program &program, std::vector<Op> &ops)
      : Builder(program, ops), program(program), ops(ops) {}

  ValueId sort(const Op &op) {
    ValueId x = op.operands[0];
    const Shape kept = program.typeOf(op.result()).shape;
    int64_t extent = program.typeOf(x).shape.back();
    bool descends = op.attributes.reverse || op.kind == TopK;
    for (int64_t run = 2; run <= extent; run *= 2)
      for (int64_t stride = run / 2; stride > 0; stride /= 2)
        x = exchange(x, stride, run == extent ? 0 : run / 2, descends);
    for (; extent > kept.back(); extent /= 2)
      x = partners(x, extent / 2)[0];
    return reshape(x, kept);
  }

  ValueId random(const Op &op) {
    const Shape shape = program.typeOf(op.result()).shape;
    ValueId key = cast(op.operands[0], DType::U64);
    ValueId low = cast(key, DType::U32), high = upperHalf(key);
    ValueId zero = constant(Type::number(DType::U32, shape), 0);
    std::array state = {cast(op.operands[1], DType::U32), zero, zero, zero};
    auto mix = [&](ValueId product, ValueId word, ValueId key) {
      ValueId mixed = emit(Xor, {upperHalf(product), word});
      return emit(Xor, {mixed, spread(key, shape)});
    };
    for (int round = 0; round < 10; ++round) {
      ValueId first = with(Mul, cast(state[0], DType::U64), 0xD2511F53);
      ValueId second = with(Mul, cast(state[2], DType::U64), 0xCD9E8D57);
      state = {mix(second, state[1], low), cast(second, DType::U32),
               mix(first, state[3], high), cast(first, DType::U32)};
      low = with(Add, low, 0x9E3779B9);
      high = with(Add, high, 0xBB67AE85);
    }
    if (op.kind == RandInt)
      return with(Or, state[0], 0);
    ValueId lesser = emit(Min, {state[0], emit(Not, {state[0]})});
    return with(Mul, cast(lesser, DType::F32), oracle::randScale);
  }

private:
  Program &program;
  std::vector<Op> &ops;

  ValueId with(OpKind kind, ValueId x, double number) {
    return emit(kind, {x, constant(Type(program.typeOf(x)), number)});
  }

  ValueId upperHalf(ValueId x) { return cast(with(Shr, x, 32), DType::U32); }

  ValueId reshape(ValueId x, const Shape &shape) {
    return emit(Reshape, {x}, {}, program.typeOf(x).withShape(shape));
  }

  /// The earlier and the later of the elements that lie `stride` apart.
  Values partners(ValueId x, int64_t stride) {
    x = reshape(x, {program.typeOf(x).elements() / (2 * stride), 2, stride});
    x = emit(Transpose, {x});
    return ops.emplace_back(makeOp(program, Split, {x})).results;
  }

  /// Orders each pair, the other way round where its number has `turningBit`.
  ValueId exchange(ValueId x, int64_t stride, int64_t turningBit,
                   bool descends) {
    Values pair = partners(x, stride);
    const Shape shape = program.typeOf(pair[0]).shape;
    ValueId numbers = reshape(range(elementCount(shape)), shape);
    ValueId turns = with(Ne, with(And, numbers, double(turningBit)), 0);
    ValueId swaps = emit(Xor, {emit(descends ? Lt : Gt, pair), turns});
    return emit(Transpose,
                {emit(Join, {emit(Where, {swaps, pair[1], pair[0]}),
                             emit(Where, {swaps, pair[0], pair[1]})})});
  }
};

} // namespace

ValueId writeOut(Program &program, std::vector<Op> &ops, const Op &op) {
  Writer writer(program, ops);
  return op.form() == OpForm::Sort ? writer.sort(op) : writer.random(op);
}

} // namespace tilefuzz::harness::emit
