// Moves small matrices between shared memory and fragments.

#include "emulator/instructions/Collective.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator {
namespace {

constexpr unsigned rowBytes = 16;
/// The rows that fill one register of each lane.
constexpr unsigned rowsPerRegister = 8;

/// The bytes of up to four registers, lane after lane, or of their rows.
struct Tile {
  std::span<uint8_t> row(size_t index) {
    return {bytes() + index * rowBytes, rowBytes};
  }
  uint8_t *bytes() { return reinterpret_cast<uint8_t *>(registers.data()); }

  std::array<Lanes, 4> registers;
};

/// Without transposition, lane n holds bytes 4n to 4n+3 of a matrix, so the
/// registers and the rows have the same bytes. With it, this gives the offset
/// in the rows of a byte of a lane's register.
using Transposition = unsigned (*)(unsigned index, unsigned lane,
                                   unsigned byte);

unsigned of8x8Halves(unsigned index, unsigned lane, unsigned byte) {
  return (index * 8 + lane % 4 * 2 + byte / 2) * rowBytes + lane / 4 * 2 +
         byte % 2;
}

unsigned of16x16Bytes(unsigned index, unsigned lane, unsigned byte) {
  return (index / 2 * 16 + lane % 4 * 4 + byte) * rowBytes + lane / 4 +
         index % 2 * 8;
}

unsigned of16x8Bytes(unsigned index, unsigned lane, unsigned byte) {
  return (index * 8 + lane % 4 * 2 + byte % 2) * rowBytes + lane / 4 +
         byte / 2 * 8;
}

template <Transposition Place>
Tile transpose(Tile from, unsigned count, bool toRows) {
  Tile to;
  for (unsigned index = 0; index < count; ++index)
    for (unsigned at = 0; at < sizeof(Lanes); ++at) {
      size_t inRegisters = index * sizeof(Lanes) + at,
             inRows = Place(index, at / 4, at % 4);
      to.bytes()[toRows ? inRows : inRegisters] =
          from.bytes()[toRows ? inRegisters : inRows];
    }
  return to;
}

struct MatrixTransfer {
  /// `ofBytes` is the shape that it has for 8-bit elements.
  MatrixTransfer(Decoder &d, std::string_view ofBytes)
      : count(d.need(d.choose<unsigned>({{"x1", 1}, {"x2", 2}, {"x4", 4}}),
                     "a number of matrices")),
        space(d.space()) {
    if (d.take("m8n8")) {
      d.require("b16");
      if (d.take("trans"))
        rearrange = transpose<of8x8Halves>;
      return;
    }
    for (std::string_view modifier : {ofBytes, {"b8"}, {"trans"}})
      d.require(modifier);
    bool isSquare = ofBytes == "m16n16";
    rearrange = isSquare ? transpose<of16x16Bytes> : transpose<of16x8Bytes>;
    count *= isSquare ? 2 : 1;
    d.check(count <= 4);
  }

  /// Of registers.
  unsigned count;
  Space space;
  Tile (*rearrange)(Tile, unsigned count, bool toRows) = nullptr;
};

/// Each lane gives the address of one row.
Location locateRow(const MemoryPort &port, const Address &address,
                   unsigned lane) {
  Location location = port.locate(address, lane);
  if (location.space != Space::Shared)
    faultInSharedMemory("the matrix is not in shared memory");
  return location;
}

} // namespace

void decodeLoadMatrix(Decoder &d) {
  MatrixTransfer transfer(d, "m16n16");
  Registers results = d.results(b32Type, transfer.count);
  Address address = d.address(transfer.space);
  emitForWarp(d, [=](Warp &warp) {
    MemoryPort port(warp);
    Tile tile;
    for (unsigned lane = 0; lane < transfer.count * rowsPerRegister; ++lane)
      port.load(locateRow(port, address, lane), lane, tile.row(lane));
    if (transfer.rearrange)
      tile = transfer.rearrange(tile, transfer.count, /*toRows=*/false);
    for (unsigned i = 0; i < transfer.count; ++i)
      warp.write(results[i], tile.registers[i]);
  });
}

void decodeStoreMatrix(Decoder &d) {
  MatrixTransfer transfer(d, "m16n8");
  Address address = d.address(transfer.space);
  Registers sources = d.sources(b32Type, transfer.count);
  emitForWarp(d, [=](Warp &warp) {
    MemoryPort port(warp);
    Tile tile;
    for (unsigned i = 0; i < transfer.count; ++i)
      tile.registers[i] = warp.lanes(sources[i]);
    if (transfer.rearrange)
      tile = transfer.rearrange(tile, transfer.count, /*toRows=*/true);
    for (unsigned i = 0; i < transfer.count; ++i)
      // Of rows that go to one address, the first wins, as on an H200.
      for (unsigned row = rowsPerRegister; row-- > 0;) {
        unsigned lane = i * rowsPerRegister + row;
        port.store(locateRow(port, address, lane), lane, tile.row(lane));
      }
  });
}

void decodeTransposeMatrix(Decoder &d) {
  for (std::string_view modifier : {"m8n8", "trans", "b16"})
    d.require(modifier);
  Register result = d.result(b32Type), source = d.source(b32Type);
  emitForWarp(d, [=](Warp &warp) {
    warp.write(
        result,
        transpose<of8x8Halves>({{warp.lanes(source)}}, 1, false).registers[0]);
  });
}

} // namespace tilefuzz::emulator
