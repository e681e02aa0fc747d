// Calls LLVM's Mustache.

#include "reports/Template.h"

#include "program/TextFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Mustache.h>
#include <llvm/Support/raw_ostream.h>

namespace json = llvm::json;

namespace tilefuzz::reports {

std::string fillTemplate(llvm::StringRef layout, const json::Value &data) {
  std::string text;
  llvm::raw_string_ostream stream(text);
#if LLVM_VERSION_MAJOR >= 22
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  llvm::mustache::Template(layout, context).render(data, stream);
#else
  llvm::mustache::Template(layout).render(data, stream);
#endif
  return text;
}

json::Value shown(std::string_view text) {
  if (text.empty())
    return nullptr;
  std::string clean = validText(text);
  for (char &c : clean)
    if (llvm::isASCII(c) && !llvm::isPrint(c) && c != '\n' && c != '\t')
      c = ' ';
  // U+FFFE and U+FFFF are UTF-8, but not XML.
  for (std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    for (size_t at = 0; (at = clean.find(banned, at)) != std::string::npos;)
      clean.replace(at, banned.size(), "\xEF\xBF\xBD");
  return clean;
}

json::Value shown(const std::vector<std::string> &texts) {
  json::Array array;
  for (const std::string &text : texts)
    array.push_back(shown(text));
  return array;
}

} // namespace tilefuzz::reports
