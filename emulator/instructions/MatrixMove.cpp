// Moves 8x8 matrices of 16-bit elements between shared memory and fragments.

#include "emulator/instructions/Collective.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator {
namespace {

constexpr unsigned side = 8;
constexpr unsigned rowBytes = 16;

/// Lane n holds elements 2n and 2n+1, so a fragment's bytes are the matrix in
/// row-major order.
std::span<uint8_t> rowOf(Lanes &fragment, size_t row) {
  return {reinterpret_cast<uint8_t *>(fragment.data()) + row * rowBytes,
          rowBytes};
}

Lanes transposed(const Lanes &fragment) {
  using Elements = std::array<uint16_t, size_t{side} * side>;
  auto from = std::bit_cast<Elements>(fragment);
  Elements to;
  for (unsigned row = 0; row < side; ++row)
    for (unsigned column = 0; column < side; ++column)
      to[row * side + column] = from[column * side + row];
  return std::bit_cast<Lanes>(to);
}

struct MatrixTransfer {
  explicit MatrixTransfer(Decoder &d)
      : count(d.need(d.choose<unsigned>({{"x1", 1}, {"x2", 2}, {"x4", 4}}),
                     "a number of matrices")),
        transposes(d.take("trans")), space(d.space()) {
    d.require("m8n8");
    d.require("b16");
  }

  unsigned count;
  bool transposes;
  Space space;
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
  MatrixTransfer transfer(d);
  Registers results = d.results(b32Type, transfer.count);
  Address address = d.address(transfer.space);
  emitForWarp(d, [=](Warp &warp) {
    MemoryPort port(warp);
    std::array<Lanes, warpSize / side> fragments;
    for (unsigned lane = 0; lane < transfer.count * side; ++lane)
      port.load(locateRow(port, address, lane), lane,
                rowOf(fragments[lane / side], lane % side));
    for (unsigned i = 0; i < transfer.count; ++i)
      warp.write(results[i],
                 transfer.transposes ? transposed(fragments[i]) : fragments[i]);
  });
}

void decodeStoreMatrix(Decoder &d) {
  MatrixTransfer transfer(d);
  Address address = d.address(transfer.space);
  Registers sources = d.sources(b32Type, transfer.count);
  emitForWarp(d, [=](Warp &warp) {
    MemoryPort port(warp);
    for (unsigned i = 0; i < transfer.count; ++i) {
      const Lanes &source = warp.lanes(sources[i]);
      Lanes fragment = transfer.transposes ? transposed(source) : source;
      // Of rows that go to one address, the first wins, as on an H200.
      for (unsigned row = side; row-- > 0;) {
        unsigned lane = i * side + row;
        port.store(locateRow(port, address, lane), lane, rowOf(fragment, row));
      }
    }
  });
}

void decodeTransposeMatrix(Decoder &d) {
  for (std::string_view modifier : {"m8n8", "trans", "b16"})
    d.require(modifier);
  Register result = d.result(b32Type), source = d.source(b32Type);
  emitForWarp(d, [=](Warp &warp) {
    warp.write(result, transposed(warp.lanes(source)));
  });
}

} // namespace tilefuzz::emulator
