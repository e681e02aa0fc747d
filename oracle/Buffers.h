// The parameters of a launch, and how far each instance has come.

#pragma once

#include "oracle/Buffer.h"

namespace tilefuzz::oracle {

/// Copies share each parameter until it changes.
class Buffers {
public:
  /// Catches up with the parameters of a program that may have changed.
  void update(const program::Program &program, size_t inputSet);

  /// These forward to the Buffer of a parameter.
  size_t size() const { return entries.size(); }
  const Tile &argument(size_t parameter) const {
    return entries[parameter]->argument();
  }
  std::string nameOf(size_t parameter) const {
    return entries[parameter]->name();
  }
  const program::Bytes &initial(size_t parameter) const {
    return entries[parameter]->initial();
  }
  std::vector<std::shared_ptr<const Store>> stores(size_t parameter) const {
    return entries[parameter]->finalStores();
  }
  bool isWritten(size_t parameter, int64_t element) const {
    return entries[parameter]->isWritten(element);
  }
  Footprint footprint(size_t parameter) const {
    return entries[parameter]->footprint();
  }

  /// No copy shares it any more.
  Buffer &change(size_t parameter);
  Clock &clockOf(int64_t instance);

  /// As in Buffer, for all of them.
  bool hasRivals() const;
  void foresee(const Buffers &firstRun);

  /// After the launch, leaves open all that the order of instances may decide.
  void allowEveryOrder(const program::Program &program);

private:
  std::vector<std::shared_ptr<Buffer>> entries;
  std::vector<Clock> clocks;
};

} // namespace tilefuzz::oracle
