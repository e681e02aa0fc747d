// `wgmma`: an asynchronous matrix product by four warps, of 16 rows each.

#include "emulator/instructions/Collective.h"
#include "emulator/instructions/Fragments.h"
#include "emulator/instructions/SharedMatrix.h"
#include "emulator/machine/Block.h"

namespace tilefuzz::emulator {
namespace {

constexpr unsigned warpsInGroup = 4;
constexpr unsigned rowsPerWarp = 16;

struct SharedOperand {
  Register descriptor;
  bool transposed = false;

  SharedMatrix of(const Warp &warp, Type element) const {
    return {warp.get<uint64_t>(descriptor, 0), transposed, element.bits,
            element.bits};
  }
};

struct GroupProduct {
  TensorCore core;
  Fragment sums, a, b;
  /// Empty when A is in registers.
  std::optional<SharedOperand> sharedA;
  SharedOperand sharedB;
  Predicate accumulates;
  bool negates = false;

  void operator()(Warp &warp) const {
    if ((warp.index | (warpsInGroup - 1)) >= warp.block.warps.size())
      fault("the warp is not in a whole group of four");
    warp.products.checkFenced(a.registers);
    warp.products.checkFenced(sums.registers);
    MemoryPort port(warp);
    port.onChipAccess().end = Access::unfinished;
    MatrixReader reader(port, warp.block.rank);
    Matrix left = sharedA
                      ? reader.readRows(sharedA->of(warp, core.a),
                                        warp.index % warpsInGroup * rowsPerWarp,
                                        a.rows, a.columns)
                      : a.gather(warp);
    Matrix right =
        reader.readColumns(sharedB.of(warp, core.b), b.columns, b.rows);
    if (negates)
      left.negate(core.a);
    Matrix sum = warp.where(accumulates) & 1 ? sums.gather(warp)
                                             : Matrix(sums.rows, sums.columns);
    core.multiplyAdd(left, right, sum);
    sums.scatter(warp, sum);
    warp.products.add(warp, port.onChipAccess(), std::move(reader.chunks));
  }
};

/// Reads an immediate that is either `off` or `on`.
bool takeSwitch(Decoder &d, int64_t off, int64_t on) {
  auto value = int64_t(d.immediate());
  if (value != off && value != on)
    refuse("an operand of wgmma is {}, not {} or {}", value, off, on);
  return value == on;
}

void readOperands(Decoder &d, GroupProduct &product) {
  product.sums = product.sums.asResult(d);
  if (d.peek().kind == Operand::Kind::List)
    product.a = product.a.asSource(d);
  else
    product.sharedA = {d.source(b64Type)};
  product.sharedB = {d.source(b64Type)};
  product.accumulates = d.predicate();
  if (!product.core.a.isFloat())
    return;
  product.negates = takeSwitch(d, 1, -1);
  product.negates ^= takeSwitch(d, 1, -1);
  if (product.core.a.bits != 16)
    return;
  if (product.sharedA)
    product.sharedA->transposed = takeSwitch(d, 0, 1);
  product.sharedB.transposed = takeSwitch(d, 0, 1);
}

void emitProduct(Decoder &d) {
  Shape shape = takeShape(d);
  Type sumType = d.anyType();
  TensorCore core{TensorCore::Instruction::Wgmma, d.arch, d.anyType(),
                  d.anyType(), sumType};
  core.saturates = !core.a.isFloat() && d.take("satfinite");
  d.check(core.exists() && shape.m == warpsInGroup * rowsPerWarp &&
          shape.n % 8 == 0 && shape.n >= 8 && shape.n <= 256 &&
          shape.k == 256 / core.a.bits);

  using enum Fragment::Role;
  GroupProduct product{core,
                       {Accumulator, sumType, rowsPerWarp, shape.n},
                       {A, core.a, rowsPerWarp, shape.k},
                       {B, core.b, shape.k, shape.n}};
  readOperands(d, product);
  d.setRole(Instruction::Role::Accumulates);
  d.setWork(Work::Wgmma);
  emitForWarp(d, product);
}

} // namespace

void decodeWgmma(Decoder &d) {
  if (d.take("fence"))
    return emitForWarp(d, [](Warp &warp) { warp.products.fence(); });
  if (d.take("commit_group"))
    return emitForWarp(d, [](Warp &warp) { warp.products.commit(); });
  if (d.take("wait_group"))
    return emitForWarp(d, [kept = d.immediate()](Warp &warp) {
      warp.products.wait(warp, kept);
    });
  d.require("mma_async");
  emitProduct(d);
}

} // namespace tilefuzz::emulator
