// Finds the contents of `file` recipes: embedded in the text, or beside it.

#include "program/Error.h"
#include "program/Parser.h"

#include <fmt/format.h>
#include <llvm/Support/Base64.h>

namespace tilefuzz::program {

Recipe Parser::parseFileRecipe(DType dtype, int64_t elements) {
  lexer.expect("(");
  Location location = lexer.peek().location;
  auto tensor = std::make_shared<Tensor>(dtype);
  wantedTensors.push_back(
      {lexer.expectString("a file's name"), location, elements, tensor});
  lexer.expect(")");
  return {.kind = Recipe::Kind::File, .tensor = tensor};
}

void Parser::parseEmbedded() {
  Location start = lexer.peek().location;
  std::string name = lexer.expectString("a file's name");
  auto [entry, isNew] = embedded.try_emplace(name);
  if (!isNew)
    lexer.fail(start, fmt::format("{:?} is embedded twice", name));
  Location location = lexer.peek().location;
  if (llvm::Error error = llvm::decodeBase64(
          lexer.expectString("the contents in base64"), entry->second)) {
    llvm::consumeError(std::move(error));
    lexer.fail(location, "the contents are not base64");
  }
}

Bytes Parser::findTensor(const std::string &name, int64_t size) const {
  if (auto found = embedded.find(name); found != embedded.end()) {
    auto bytes = llvm::ArrayRef(found->second).take_front(size);
    return {bytes.begin(), bytes.end()};
  }
  if (!folder)
    throw InputError(fmt::format(
        "{:?} is not embedded, and this case lies in no folder", name));
  return readTensorFile(*folder, name, size);
}

void Parser::loadTensors() {
  for (const auto &[name, location, elements, tensor] : wantedTensors) {
    DType dtype = tensor->dtype;
    int64_t size = elements * byteSize(dtype);
    try {
      tensor->bytes = findTensor(name, size);
    } catch (const InputError &error) {
      lexer.fail(location, error.what());
    }
    if (tensor->bytes.size() < size)
      lexer.fail(location,
                 fmt::format("{:?} has {} bytes, but {} elements of {} take {}",
                             name, tensor->bytes.size(), elements,
                             program::name(dtype), size));
    if (dtype == DType::I1 && std::ranges::max(tensor->bytes) > 1)
      lexer.fail(location,
                 fmt::format("each byte of {:?} must be 0 or 1", name));
  }
}

} // namespace tilefuzz::program
