#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace paceline {

/// One row of a delimited text.
struct CsvRow {
    int64_t line = 0; ///< The line on which the row begins, from 1.
    /// The cells are trimmed and unquoted. Empty cells at the row's end are left out.
    std::vector<std::string> cells;
    size_t writtenCells = 0; ///< The number of cells in the file, which includes the empty ones at the end.
};

/// The CSV tokeniser: a cursor that cuts delimited text into rows and cells. It detects the delimiter, and skips blank
/// rows, rows with only a # comment, and empty columns at the left. A copy is cheap, and goes on from the same place.
class CsvRows {
public:
    /// `text` must come from plainText(), and outlive this object. `path` names the file in a Failure.
    /// With `visibleOnly`, each cell goes through visibleText(). Otherwise it is only trimmed.
    CsvRows(std::string_view text, std::string path, bool visibleOnly);

    /// Reads the next row. Returns false at the end. Throws a Failure for a quote that is never closed.
    bool next(CsvRow& row);
    /// The next rows, as many as it takes to judge a table's form. The cursor doesn't move.
    [[nodiscard]] std::vector<CsvRow> peekRows() const;
    /// The commonest number of cells among peekRows(). In a tie, the larger number wins.
    [[nodiscard]] size_t usualWidth() const;

private:
    /// Excel accepts a first line such as `sep=;`. Returns false if there is none.
    bool readDelimiterLine();
    void detectDelimiter();
    [[nodiscard]] size_t countEmptyLeftColumns() const;
    /// A copy of this cursor that doesn't throw.
    [[nodiscard]] CsvRows lookAhead() const;

    /// Leaves `row` without cells if it is blank or a comment.
    void readRow(CsvRow& row);
    std::string readCell();
    void skipInvisibleBeforeQuote();
    /// Empty if the cell doesn't begin with a quote.
    std::string readQuotedText();

    std::string_view rest_;
    std::string path_;
    bool visibleOnly_;
    char delimiter_ = ',';
    int64_t line_ = 1;
    size_t emptyLeftColumns_ = 0;
    /// This is set while looking ahead, because with a wrong delimiter a quote may seem to be open.
    bool allowsOpenQuotes_ = false;
};

} // namespace paceline
