// `wgmma`: an asynchronous matrix product by four warps, of 16 rows each.

#include "emulator/instructions/Collective.h"
#include "emulator/instructions/Fragments.h"
#include "emulator/machine/AddressMap.h"
#include "emulator/machine/Block.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator {
namespace {

constexpr unsigned warpsInGroup = 4;
constexpr unsigned rowsPerWarp = 16;
constexpr unsigned chunkBytes = PendingProducts::chunkBytes;

/// Where a matrix lies in shared memory. Its "outer" axis is M for A, and N for
/// B. The contiguous axis is K, or the outer one if the matrix is transposed.
class Descriptor {
public:
  explicit Descriptor(uint64_t bits)
      : start(addressField(bits)), leading(addressField(bits >> 16)),
        stride(addressField(bits >> 32)), baseOffset(bits >> 49 & 7),
        width(bits >> 62 ? 256 >> (bits >> 62) : chunkBytes) {}

  /// The address of a chunk, which is `byte` bytes along the contiguous axis
  /// and `line` elements along the other.
  uint32_t chunkAt(uint32_t line, uint32_t byte, bool transposed) const {
    bool swapped = transposed && width == chunkBytes;
    uint32_t address = start + line % 8 * width + byte % width +
                       line / 8 * (swapped ? leading : stride) +
                       byte / width * (swapped ? stride : leading);
    uint32_t pattern = (address / 128 - baseOffset) % (width / chunkBytes);
    return address ^ pattern * chunkBytes;
  }

private:
  static uint32_t addressField(uint64_t bits) { return (bits & 0x3FFF) << 4; }

  uint32_t start, leading, stride, baseOffset;
  /// Of the swizzle pattern, in bytes; one chunk if there is none.
  uint32_t width;
};

struct SharedOperand {
  Register descriptor;
  bool transposed = false;
};

/// Reads operands from shared memory, and remembers which chunks it has read.
class OperandReader {
public:
  explicit OperandReader(Warp &warp) : warp(warp), port(warp) {
    port.sharedAccess().end = Access::unfinished;
  }

  /// Fills `matrix`, which starts at `first` along the outer axis.
  void read(SharedOperand operand, const Fragment &shape, unsigned first,
            Matrix &matrix) {
    Descriptor descriptor(warp.get<uint64_t>(operand.descriptor, 0));
    bool isB = shape.role == Fragment::Role::B;
    bool alongRows = isB == operand.transposed;
    unsigned lines = alongRows ? shape.rows : shape.columns;
    unsigned length = alongRows ? shape.columns : shape.rows;
    unsigned firstLine = operand.transposed ? 0 : first;
    unsigned firstElement = operand.transposed ? first : 0;
    unsigned bytes = shape.element.bytes();
    for (unsigned line = 0; line < lines; ++line) {
      for (unsigned at = 0; at < length; at += chunkBytes / bytes) {
        Chunk chunk = load(descriptor.chunkAt(
            firstLine + line, (firstElement + at) * bytes, operand.transposed));
        for (unsigned i = 0; i * bytes < chunkBytes; ++i)
          (alongRows ? matrix.at(line, at + i) : matrix.at(at + i, line)) =
              chunk[i * bytes / 8] >> (i * bytes % 8 * 8) & lowBits(bytes * 8);
      }
    }
  }

  void leaveInFlight() {
    warp.products.add(warp, port.sharedAccess(), std::move(chunks));
  }

private:
  using Chunk = std::array<uint64_t, 2>;

  Chunk load(uint32_t address) {
    std::array<uint8_t, chunkBytes> bytes;
    port.load({Space::Shared, address}, 0, bytes);
    chunks.push_back(address - sharedBase);
    return std::bit_cast<Chunk>(bytes);
  }

  Warp &warp;
  MemoryPort port;
  std::vector<uint32_t> chunks;
};

void negate(Matrix &matrix, Type element) {
  for (uint64_t &bits : matrix.elements)
    bits ^= uint64_t{1} << (element.bits - 1);
}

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
    OperandReader reader(warp);
    Matrix left = a.gather(warp), right(b.rows, b.columns);
    if (sharedA)
      reader.read(*sharedA, a, warp.index % warpsInGroup * rowsPerWarp, left);
    reader.read(sharedB, b, 0, right);
    if (negates)
      negate(left, core.a);
    Matrix sum = warp.where(accumulates) & 1 ? sums.gather(warp)
                                             : Matrix(sums.rows, sums.columns);
    core.multiplyAdd(left, right, sum);
    sums.scatter(warp, sum);
    reader.leaveInFlight();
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
  emitForWarp(d, product);
}

} // namespace

void decodeWgmma(Decoder &d) {
  if (d.take("fence"))
    return emitForWarp(d, [](Warp &) {});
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
