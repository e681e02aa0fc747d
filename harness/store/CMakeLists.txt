tilefuzz_library(store
  SOURCES Audits.cpp Backlog.cpp Capabilities.cpp Catalogue.cpp Database.cpp
          FindingFolder.cpp History.cpp Intake.cpp Joins.cpp Journal.cpp
          KnownFile.cpp Lock.cpp Merge.cpp Sqlite.cpp Upgrade.cpp
  LINK tilefuzz-triage SQLite::SQLite3)

tilefuzz_test(store SOURCES test/AuditsTest.cpp test/KnownFileTest.cpp
  LINK tilefuzz-store tilefuzz-targets)
