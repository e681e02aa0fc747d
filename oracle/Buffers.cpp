// Keeps a Buffer for each parameter, and copies one only to change it.

#include "oracle/Buffers.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

void Buffers::update(const program::Program &program, size_t inputSet) {
  entries.resize(program.parameters.size());
  for (auto [index, parameter] : llvm::enumerate(program.parameters)) {
    const program::Recipe &recipe = parameter.recipes.at(inputSet);
    std::shared_ptr<Buffer> &entry = entries[index];
    if (!entry || !entry->standsFor(program, recipe))
      entry = std::make_shared<Buffer>(program, index, recipe);
    else if (entry->length() == parameter.elements)
      continue;
    change(index).resize(parameter.elements);
  }
}

Buffer &Buffers::change(size_t parameter) {
  std::shared_ptr<Buffer> &entry = entries[parameter];
  if (entry.use_count() > 1)
    entry = std::make_shared<Buffer>(*entry);
  return *entry;
}

Clock &Buffers::clockOf(int64_t instance) {
  if (std::ssize(clocks) <= instance)
    clocks.resize(instance + 1);
  return clocks[instance];
}

bool Buffers::hasRivals() const {
  return llvm::any_of(entries, std::mem_fn(&Buffer::hasRivals));
}

void Buffers::foresee(const Buffers &firstRun) {
  for (auto [parameter, entry] : llvm::enumerate(firstRun.entries))
    if (entry->hasRivals())
      change(parameter).foresee(entry);
}

void Buffers::allowEveryOrder(const program::Program &program) {
  std::vector<Dependence> all;
  all.reserve(entries.size());
  for (const std::shared_ptr<Buffer> &entry : entries)
    all.push_back(entry->dependence);
  if (llvm::count(all, Dependence()) == std::ssize(all))
    return;
  spreadDependence(program, all);
  for (auto [parameter, dependence] : llvm::enumerate(all))
    change(parameter).dependence = dependence;
}

} // namespace tilefuzz::oracle
