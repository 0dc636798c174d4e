#pragma once

// Reads one CSV or TSV file as named columns and rows of text.

#include "core/base/message.h"
#include "core/data/formats/array.h"
#include "core/data/table/csv_layout.h"

#include <functional>

namespace paceline {

/// A table's text is held in memory, so its size is limited.
constexpr size_t maxCsvBytes = size_t{2} << 30U;

/// A table's file as named columns and rows of text. It keeps only the text, and tokenises that again for each pass
/// over the rows. Calls throw a Failure that names the file and the row.
class CsvFile {
public:
    /// For a validation file, pass its `trainingFile`, whose layout settles what is in doubt.
    CsvFile(const Bytes& file, const TableSpec& spec, const CsvFile* trainingFile = nullptr);
    CsvFile(const CsvFile&) = delete;
    CsvFile& operator=(const CsvFile&) = delete;

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const CsvLayout& layout() const { return layout_; }
    [[nodiscard]] bool hasHeader() const { return !layout_.header.empty(); }
    [[nodiscard]] bool endsInLineBreak() const { return text_.ends_with('\n'); }
    /// Whether the whole file is valid UTF-8. It need not be, as long as the columns that are used are.
    [[nodiscard]] bool isAllUtf8() const;
    /// The columns' names, which are always valid UTF-8. A column without a name is called by its number from 0.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// The columns with that name, or else the column with that number. Empty if there is none.
    [[nodiscard]] std::vector<size_t> findColumns(const std::string& name) const;
    /// Like findColumns(), but throws if there is none. `setting` is the key under which the user gave the name.
    [[nodiscard]] std::vector<size_t> requireColumns(const std::string& name, const std::string& setting) const;

    /// Throws if the header's name for the column isn't valid UTF-8.
    void requireUtf8Name(size_t column) const;
    /// Call this when no column has `name`. It throws if a wrong encoding of the header could be the reason.
    void failIfEncodingHides(const std::string& name) const;

    /// Visits the rows below the header, but no comments. Each row has a cell for each column.
    void forEachRow(const std::function<void(const CsvRow&)>& visit) const;
    /// Throws `reason` with four arguments: the file, the row's line, the column's name and the cell.
    [[noreturn]] void fail(Message reason, const CsvRow& row, size_t column = 0) const;

private:
    std::string path_;
    std::string text_;
    CsvLayout layout_; ///< Its cursor points into `text_`, so a CsvFile can't be copied or moved.
    std::vector<std::string> names_;
};

/// Joins the items for a message, as in "a, b, c". A long list is cut short.
std::string shortList(const std::vector<std::string>& items);

} // namespace paceline
