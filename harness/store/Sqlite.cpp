// Binds, steps and checks.

#include "harness/store/Sqlite.h"

#include "harness/workers/Files.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <sqlite3.h>

namespace tilefuzz::harness {

/// A writer holds its lock for a moment, but a reader for as long as it likes.
static constexpr int millisecondsForWriter = 10'000;
static constexpr int millisecondsForReader = 1000;

Sqlite::Sqlite(std::filesystem::path path, bool mayCreate)
    : file(std::move(path)), connection(nullptr, sqlite3_close) {
  open(mayCreate);
}

void Sqlite::open(bool mayCreate) {
  // A reader opens it for writing too, where it may, to roll back what a killed
  // writer left. A relative name could be taken for a URI.
  sqlite3 *opened = nullptr;
  int status = sqlite3_open_v2(
      std::filesystem::absolute(file).c_str(), &opened,
      SQLITE_OPEN_READWRITE | (mayCreate ? SQLITE_OPEN_CREATE : 0), nullptr);
  connection.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, millisecondsForWriter);
}

void Sqlite::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
    return;
  std::string message = fmt::format("cannot use {}: {}", file.string(),
                                    sqlite3_errmsg(connection.get()));
  if (status == SQLITE_NOTADB || status == SQLITE_CORRUPT ||
      status == SQLITE_ERROR)
    throw InputError(message);
  if (status == SQLITE_BUSY || status == SQLITE_IOERR)
    message += "; another program may be writing to it, or its file system may "
               "be full or have no locks";
  throw EnvironmentError(message);
}

std::vector<Sqlite::Row> Sqlite::run(const char *statement, const Row &values) {
  sqlite3_stmt *prepared = nullptr;
  check(
      sqlite3_prepare_v2(connection.get(), statement, -1, &prepared, nullptr));
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> owner(
      prepared, sqlite3_finalize);
  for (int index = 0; index < values.size(); ++index)
    if (const auto *text = std::get_if<std::string>(&values[index]))
      check(sqlite3_bind_text64(prepared, index + 1, text->data(), text->size(),
                                nullptr, SQLITE_UTF8));
    else
      check(sqlite3_bind_int64(prepared, index + 1,
                               std::get<int64_t>(values[index])));

  std::vector<Row> rows;
  int status = 0;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
    Row &row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column)
      if (sqlite3_column_type(prepared, column) == SQLITE_TEXT)
        row.emplace_back(reinterpret_cast<const char *>(
            sqlite3_column_text(prepared, column)));
      else
        row.emplace_back(int64_t(sqlite3_column_int64(prepared, column)));
  }
  check(status);
  return rows;
}

bool Sqlite::tryToLock() {
  sqlite3_busy_timeout(connection.get(), millisecondsForReader);
  int status = sqlite3_exec(connection.get(), "BEGIN EXCLUSIVE", nullptr,
                            nullptr, nullptr);
  sqlite3_busy_timeout(connection.get(), millisecondsForWriter);
  return status == SQLITE_OK;
}

void Sqlite::leaveReaders() {
  // This fails if what keeps us out is another writer.
  run("BEGIN IMMEDIATE");
  sqlite3_int64 size = 0;
  std::unique_ptr<unsigned char, void (*)(void *)> bytes(
      sqlite3_serialize(connection.get(), "main", &size, 0), sqlite3_free);
  run("ROLLBACK");
  if (!bytes)
    check(SQLITE_NOMEM);
  storeFile(file, {reinterpret_cast<char *>(bytes.get()), size_t(size)});
  open(/*mayCreate=*/false);
}

void Sqlite::transaction(llvm::function_ref<void()> work) {
  if (!tryToLock()) {
    leaveReaders();
    run("BEGIN EXCLUSIVE");
  }
  try {
    work();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(connection.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

} // namespace tilefuzz::harness
