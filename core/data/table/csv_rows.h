#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace paceline {

struct CsvRow {
    int64_t line = 0; ///< From 1.
    /// Trimmed and unquoted, without the empty ones at the end.
    std::vector<std::string> cells;
    size_t written = 0; ///< The cells with those empty ones.
};

/// Cuts delimited text into rows, passing over blank ones. It finds the delimiter itself.
class CsvRows {
public:
    /// `text` is as plainText() gives it, and must outlive this. `file` names it in a Failure.
    /// With `visibleOnly`, cells are as visibleText() gives them.
    CsvRows(std::string_view text, std::string file, bool visibleOnly);

    /// False at the end. A copy of this object goes on from the same place.
    bool next(CsvRow& row);
    /// How many cells most of the first rows have.
    [[nodiscard]] size_t usualWidth() const;
    /// The next rows, as many as it takes to tell a table's form.
    [[nodiscard]] std::vector<CsvRow> firstRows() const;

private:
    void findDelimiter();
    std::string cell();

    std::string_view rest_;
    std::string file_;
    bool visibleOnly_;
    char delimiter_ = ',';
    int64_t line_ = 1;
    size_t margin_ = 0;     ///< Columns at the left that are empty.
    bool guessing_ = false; ///< With a wrong delimiter, quotes may seem open.
};

} // namespace paceline
