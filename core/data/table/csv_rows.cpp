#include "core/data/table/csv_rows.h"

#include "core/base/message.h"
#include "core/base/text.h"
#include "core/data/table/cell_text.h"

#include <algorithm>
#include <map>
#include <optional>

namespace paceline {

CsvRows::CsvRows(std::string_view text, std::string file, bool visibleOnly)
    : rest_(text), file_(std::move(file)), visibleOnly_(visibleOnly) {
    findDelimiter();
    CsvRows ahead = *this;
    ahead.guessing_ = true;
    std::optional<size_t> margin;
    for (CsvRow row; margin != 0 && ahead.next(row);) {
        const auto own =
            static_cast<size_t>(std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin());
        margin = std::min(own, margin.value_or(own));
    }
    margin_ = margin.value_or(0);
}

void CsvRows::findDelimiter() {
    const std::string_view text = rest_;
    if (lowerCase(text.substr(0, 4)) == "sep=" && text.substr(std::min<size_t>(5, text.size()), 1) == "\n") {
        delimiter_ = text[4];
        rest_.remove_prefix(6);
        ++line_;
        return;
    }
    // Commas and spaces come last, as they also stand within cells.
    const auto isUncut = [](const CsvRow& row) { return row.written == 1; };
    std::optional<char> found;
    for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
        delimiter_ = delimiter;
        const std::vector<CsvRow> rows = firstRows();
        if (2 * std::ranges::count_if(rows, isUncut) >= std::ssize(rows) || (found && delimiter == ' ')) {
            continue;
        }
        // The others may stand within cells too, as in Action|Comedy. Then they don't cut all rows alike.
        if (std::ranges::count(rows, rows.front().written, &CsvRow::written) == std::ssize(rows)) {
            return;
        }
        found = found.value_or(delimiter);
    }
    delimiter_ = found.value_or(',');
}

std::vector<CsvRow> CsvRows::firstRows() const {
    CsvRows ahead = *this;
    ahead.guessing_ = true;
    std::vector<CsvRow> rows;
    for (CsvRow row; rows.size() < 200 && ahead.next(row);) {
        rows.push_back(row);
    }
    return rows;
}

size_t CsvRows::usualWidth() const {
    std::map<size_t, int> counts = {{0, 0}};
    std::ranges::for_each(firstRows(), [&](const CsvRow& row) { ++counts[row.cells.size()]; });
    return std::ranges::max_element(counts, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); })
        ->first;
}

std::string CsvRows::cell() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (visibleOnly_ && !rest_.empty() && static_cast<uint8_t>(rest_.front()) >= 0x80) {
        const std::string_view start = rest_.substr(0, 16);
        const size_t quote = start.find_first_of(std::string{'"', '\n', delimiter_});
        if (quote < start.size() && start[quote] == '"' && visibleText(std::string(start.substr(0, quote))).empty()) {
            rest_.remove_prefix(quote);
        }
    }
    std::string text;
    while (rest_.starts_with('"')) {
        const size_t close = rest_.find('"', 1);
        if (close == std::string_view::npos && guessing_) {
            break;
        }
        if (close == std::string_view::npos) {
            throw Failure(message("csv_quote", "%1: row %2 opens a quote that is never closed. Close it, or fetch the "
                                               "file again if it was cut short.")
                              .arg(file_)
                              .arg(line_));
        }
        // Two quotes in a row stand for one.
        text += rest_.substr(1, rest_.substr(close + 1).starts_with('"') ? close : close - 1);
        rest_.remove_prefix(close + 1);
    }
    line_ += std::ranges::count(text, '\n');
    const auto* end =
        std::ranges::find_if(rest_, [this](char letter) { return letter == delimiter_ || letter == '\n'; });
    text.append(rest_.begin(), end);
    rest_ = {end, rest_.end()};
    return visibleOnly_ ? visibleText(std::move(text)) : std::string(trimmed(text));
}

bool CsvRows::next(CsvRow& row) {
    for (row.cells.clear(); row.cells.empty() && !rest_.empty(); ++line_) {
        row.line = line_;
        for (bool more = true; more;) {
            row.cells.push_back(cell());
            more = rest_.starts_with(delimiter_);
            rest_.remove_prefix(rest_.empty() ? 0 : 1);
        }
        row.written = row.cells.size() - std::min(margin_, row.cells.size());
        while (!row.cells.empty() && row.cells.back().empty()) {
            row.cells.pop_back();
        }
        row.cells.erase(row.cells.begin(),
                        row.cells.begin() + static_cast<ptrdiff_t>(std::min(margin_, row.cells.size())));
        if (delimiter_ == ' ') {
            row.written = row.cells.size();
        }
        if (row.cells.size() == 1 && row.cells.front().starts_with('#')) {
            row.cells.clear();
        }
    }
    return !row.cells.empty();
}

} // namespace paceline
