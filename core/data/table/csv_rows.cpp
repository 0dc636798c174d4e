#include "core/data/table/csv_rows.h"

#include "core/base/message.h"
#include "core/base/text.h"
#include "core/data/table/cell_text.h"

#include <algorithm>
#include <map>
#include <optional>

namespace paceline {

CsvRows::CsvRows(std::string_view text, std::string path, bool visibleOnly)
    : rest_(text), path_(std::move(path)), visibleOnly_(visibleOnly) {
    if (!readDelimiterLine()) {
        detectDelimiter();
    }
    emptyLeftColumns_ = countEmptyLeftColumns();
}

bool CsvRows::readDelimiterLine() {
    constexpr std::string_view key = "sep=";
    constexpr size_t lineBytes = key.size() + 2;
    if (rest_.size() < lineBytes || lowerCase(rest_.substr(0, key.size())) != key || rest_[lineBytes - 1] != '\n') {
        return false;
    }
    delimiter_ = rest_[key.size()];
    rest_.remove_prefix(lineBytes);
    ++line_;
    return true;
}

/// The first candidate that cuts all of the first rows into equally many cells wins. If none does, it is the first that
/// cuts most of them at all.
void CsvRows::detectDelimiter() {
    std::optional<char> fallback;
    // Commas and spaces come last, as they also stand within cells.
    for (const char candidate : {'\t', ';', '|', ',', ' '}) {
        delimiter_ = candidate;
        const std::vector<CsvRow> rows = peekRows();
        const auto uncutRows = std::ranges::count(rows, size_t{1}, &CsvRow::writtenCells);
        const bool cutsMostRows = 2 * uncutRows < std::ssize(rows);
        const bool prefersFallbackToSpace = fallback && candidate == ' ';
        if (!cutsMostRows || prefersFallbackToSpace) {
            continue;
        }
        // The other candidates may stand within cells too, as in Action|Comedy. Then they don't cut all rows alike.
        if (std::ranges::count(rows, rows.front().writtenCells, &CsvRow::writtenCells) == std::ssize(rows)) {
            return;
        }
        if (!fallback) {
            fallback = candidate;
        }
    }
    delimiter_ = fallback.value_or(',');
}

size_t CsvRows::countEmptyLeftColumns() const {
    CsvRows ahead = lookAhead();
    std::optional<size_t> fewest;
    CsvRow row;
    while (fewest != size_t{0} && ahead.next(row)) {
        const auto firstFilled = std::ranges::find_if_not(row.cells, &std::string::empty);
        const auto emptyCells = static_cast<size_t>(firstFilled - row.cells.begin());
        fewest = std::min(emptyCells, fewest.value_or(emptyCells));
    }
    return fewest.value_or(0);
}

CsvRows CsvRows::lookAhead() const {
    CsvRows ahead = *this;
    ahead.allowsOpenQuotes_ = true;
    return ahead;
}

std::vector<CsvRow> CsvRows::peekRows() const {
    constexpr size_t maxRows = 200;
    CsvRows ahead = lookAhead();
    std::vector<CsvRow> rows;
    CsvRow row;
    while (rows.size() < maxRows && ahead.next(row)) {
        rows.push_back(row);
    }
    return rows;
}

size_t CsvRows::usualWidth() const {
    std::map<size_t, int> rowsByWidth;
    for (const CsvRow& row : peekRows()) {
        ++rowsByWidth[row.cells.size()];
    }
    size_t usual = 0;
    int usualCount = 0;
    for (const auto& [width, count] : rowsByWidth) {
        if (count >= usualCount) {
            usual = width;
            usualCount = count;
        }
    }
    return usual;
}

bool CsvRows::next(CsvRow& row) {
    row.cells.clear();
    while (row.cells.empty() && !rest_.empty()) {
        readRow(row);
        ++line_;
    }
    return !row.cells.empty();
}

void CsvRows::readRow(CsvRow& row) {
    std::vector<std::string>& cells = row.cells;
    row.line = line_;
    bool hasNextCell = true;
    while (hasNextCell) {
        cells.push_back(readCell());
        hasNextCell = rest_.starts_with(delimiter_);
        if (!rest_.empty()) {
            rest_.remove_prefix(1);
        }
    }
    row.writtenCells = cells.size() - std::min(emptyLeftColumns_, cells.size());
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    cells.erase(cells.begin(), cells.begin() + static_cast<ptrdiff_t>(std::min(emptyLeftColumns_, cells.size())));
    if (delimiter_ == ' ') { // Spaces at the end of a line are no cells.
        row.writtenCells = cells.size();
    }
    if (cells.size() == 1 && cells.front().starts_with('#')) {
        cells.clear();
    }
}

std::string CsvRows::readCell() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (visibleOnly_) {
        skipInvisibleBeforeQuote();
    }
    std::string text = readQuotedText();
    line_ += std::ranges::count(text, '\n');
    const auto* end =
        std::ranges::find_if(rest_, [this](char letter) { return letter == delimiter_ || letter == '\n'; });
    text.append(rest_.begin(), end);
    rest_ = {end, rest_.end()};
    return visibleOnly_ ? visibleText(std::move(text)) : std::string(trimmed(text));
}

/// A no-break space or a byte-order mark before a quote would otherwise make the quote part of the cell's text.
void CsvRows::skipInvisibleBeforeQuote() {
    constexpr size_t examinedBytes = 16;
    const bool startsWithNonAscii = !rest_.empty() && static_cast<uint8_t>(rest_.front()) >= 0x80;
    if (!startsWithNonAscii) {
        return;
    }
    const std::string_view start = rest_.substr(0, examinedBytes);
    const size_t stop = start.find_first_of(std::string{'"', '\n', delimiter_});
    if (stop < start.size() && start[stop] == '"' && visibleText(std::string(start.substr(0, stop))).empty()) {
        rest_.remove_prefix(stop);
    }
}

std::string CsvRows::readQuotedText() {
    std::string text;
    while (rest_.starts_with('"')) {
        const size_t closingQuote = rest_.find('"', 1);
        if (closingQuote == std::string_view::npos && allowsOpenQuotes_) {
            break;
        }
        if (closingQuote == std::string_view::npos) {
            throw Failure(message("csv_quote", "%1: row %2 opens a quote that is never closed. Close it, or fetch the "
                                               "file again if it was cut short.")
                              .arg(path_)
                              .arg(line_));
        }
        text += rest_.substr(1, closingQuote - 1);
        rest_.remove_prefix(closingQuote + 1);
        // Two quotes in a row stand for one. The second also opens the next part.
        if (rest_.starts_with('"')) {
            text += '"';
        }
    }
    return text;
}

} // namespace paceline
