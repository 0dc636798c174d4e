#pragma once

#include "core/base/message.h"
#include "core/data/formats/array.h"
#include "core/data/table/csv_layout.h"

#include <functional>

namespace paceline {

constexpr size_t largestCsvBytes = size_t{2} << 30U;

/// A table's file as named columns and rows of text. Calls throw a Failure that names file and row.
class CsvFile {
public:
    /// A validation file is read `like` its training file.
    CsvFile(const Bytes& file, const TableSpec& spec, const CsvFile* like = nullptr);
    CsvFile(const CsvFile&) = delete;
    CsvFile& operator=(const CsvFile&) = delete;

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const CsvLayout& layout() const { return layout_; }
    [[nodiscard]] bool hasHeader() const { return !layout_.header.empty(); }
    [[nodiscard]] bool endsInLineBreak() const { return text_.ends_with('\n'); }
    /// A column without a name has its number from 0.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// The columns with that name, or else the one with that number. Empty if there is none.
    [[nodiscard]] std::vector<size_t> find(const std::string& name) const;
    /// The same, but there must be one. `setting` is where the user gave the name.
    [[nodiscard]] std::vector<size_t> require(const std::string& name, const std::string& setting) const;

    /// Each row has a cell for each column.
    void eachRow(const std::function<void(const CsvRow&)>& use) const;
    /// `reason` gets the file, the row's line, the column's name and the cell.
    [[noreturn]] void fail(Message reason, const CsvRow& row, size_t column = 0) const;

private:
    std::string path_;
    std::string text_;
    CsvLayout layout_;
    std::vector<std::string> names_;
};

/// For a message: "a, b, c", cut short if they are many.
std::string shortList(const std::vector<std::string>& items);

} // namespace paceline
