#include "core/data/table/csv_layout.h"

#include "core/base/message.h"
#include "core/base/text.h"
#include "core/data/table/cell_text.h"
#include "core/data/table/row_evidence.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>

namespace paceline {
namespace {

std::vector<double> numbersAmong(const std::vector<std::string>& cells) {
    std::vector<double> numbers;
    for (const std::string& cell : cells) {
        if (const CellNumber number(cell); number.isNumber()) {
            numbers.push_back(number.withPoint.value_or(number.withComma.value_or(0)));
        }
    }
    return numbers;
}

/// How many cells count up from `first`, whatever stands between them.
size_t countingCells(const std::vector<std::string>& cells, size_t first) {
    size_t next = first;
    std::ranges::for_each(cells, [&](const std::string& cell) { next += cell == std::to_string(next) ? 1 : 0; });
    return next - first;
}

/// As years or wavelengths are.
bool isSeries(const std::vector<double>& numbers) {
    const auto stepsOtherwise = [&](double one, double next) { return next - one != numbers[1] - numbers[0]; };
    return numbers.size() >= 2 && std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() &&
           (numbers.size() >= 5 || std::ranges::adjacent_find(numbers, stepsOtherwise) == numbers.end());
}

class HeaderSearch {
public:
    HeaderSearch(const CsvRows& rows, const std::string& file, const TableSpec& spec, const CsvLayout* like)
        : layout_{rows, rows.usualWidth()}, file_(file), spec_(spec), like_(like), firstRows_(rows.firstRows()) {}

    CsvLayout run() {
        std::vector<std::string>& header = layout_.header;
        const size_t width = layout_.width;
        size_t headerWritten = 0;
        std::optional<CsvRows> shortRow; // A title if a header follows; else data that lacks a cell.
        CsvRows ahead = layout_.rows;
        for (CsvRow row; ahead.next(row); layout_.rows = ahead) {
            const std::vector<std::string>& cells = row.cells;
            const auto filled = cells.size() - static_cast<size_t>(std::ranges::count(cells, ""));
            const bool worded = numbersAmong(cells).empty();
            const bool full = filled >= 2 && filled + 1 >= width;
            if (layout_.isComment(row) && (!worded || cells.size() != width)) {
                continue;
            }
            if (hasHeader() && (!worded || cells.size() != width || std::ranges::any_of(cells, isMissingCell))) {
                break;
            }
            if (worded && (full || evidenceOf(row).wordsSeenBelow > 0) && isSampleOfWords(row)) {
                break;
            }
            if (full && (worded || isHeaderWithNumbers(row))) {
                if (!hasHeader() || !namesColumns(header) || namesColumns(cells)) {
                    header = cells;
                    headerWritten = row.written;
                    layout_.headerHasNumbers = !worded;
                }
                shortRow.reset();
            } else if (cells.size() >= width) {
                break;
            } else if (!worded && !shortRow && (full || CellNumber(cells.front()).isNumber())) {
                shortRow = layout_.rows;
            }
        }
        layout_.rows = shortRow.value_or(layout_.rows);
        settleWidth(headerWritten);
        return layout_;
    }

private:
    [[nodiscard]] bool hasHeader() const { return layout_.header.size() >= layout_.width; }

    [[nodiscard]] RowEvidence evidenceOf(const CsvRow& row) const {
        return {row, {std::ranges::upper_bound(firstRows_, row.line, {}, &CsvRow::line), firstRows_.end()}};
    }

    [[nodiscard]] bool namesColumns(const std::vector<std::string>& cells) const {
        const auto has = [&](const std::string& name) {
            return !name.empty() && !CellNumber(name).isNumber() && !placesOfName(cells, name).empty();
        };
        return has(spec_.label) || std::ranges::any_of(usualLabelNames(), has) ||
               std::ranges::any_of(spec_.columns, has) || std::ranges::any_of(spec_.dropColumns, has) ||
               std::ranges::any_of(spec_.categoricalColumns, has);
    }

    /// Otherwise this row without a number is a title, the header, or the units.
    [[nodiscard]] bool isSampleOfWords(const CsvRow& row) const {
        if (spec_.header == false) {
            return true;
        }
        if (spec_.readerVersion == 1 || (like_ != nullptr && like_->header == row.cells)) {
            return false;
        }
        const RowEvidence evidence = evidenceOf(row);
        if (evidence.wordsAboveNumbers > 0) {
            return hasHeader() && evidence.wordsSeenBelow > evidence.wordsAboveNumbers + evidence.wordsAboveCategories;
        }
        if (hasHeader() || (like_ != nullptr && like_->header.empty())) {
            return !evidence.tableHasNumbers || evidence.wordsSeenBelow > 0;
        }
        return spec_.header != true && !namesColumns(row.cells) &&
               (evidence.wordsSeenBelow > evidence.wordsAboveCategories || std::ranges::count(row.cells, "?") > 0);
    }

    /// pandas writes 0,1,2 for columns without names. Such a header shows by counting, and by being unlike the rows.
    bool isHeaderWithNumbers(const CsvRow& row) {
        const std::vector<std::string>& cells = row.cells;
        if (spec_.header == false) {
            return false;
        }
        const size_t counting = countingCells(cells, 0);
        if (namesColumns(cells) || (counting >= 5 && counting + 1 >= cells.size())) {
            return true;
        }
        if (spec_.readerVersion == 1 || (like_ != nullptr && like_->header.empty())) {
            return spec_.header == true;
        }
        const RowEvidence evidence = evidenceOf(row);
        const std::vector<double> numbers = numbersAmong(cells);
        // pd.concat of inputs and labels, side by side, counts from 0 again for the labels.
        const bool counts = counting == numbers.size() || (counting + 1 == numbers.size() && cells.back() == "0");
        const bool hasNames = evidence.wordsAboveNumbers + evidence.wordsAboveCategories > 0;
        const bool hasIndex = cells.front().empty() && evidence.firstColumnIsUnique && isSeries(numbers);
        const bool isUnlikeRows = evidence.wordsSeenBelow == 0 &&
                                  (counts ? hasNames || hasIndex || (counting >= 2 && evidence.wholesAboveOthers > 0)
                                          : hasIndex || (hasNames && isSeries(numbers)));
        if (isUnlikeRows || (cells.size() >= 5 && countingCells(cells, 1) == cells.size())) {
            return true;
        }
        const bool onlyCounts = counting == cells.size();
        layout_.headerCouldBeSample = evidence.numbersOutOfRange == 0;
        if (spec_.header == true || (like_ != nullptr && like_->header == cells) ||
            (onlyCounts && evidence.numbersOutOfRange > 0)) {
            return true;
        }
        // A spreadsheet may have saved the header as 0.0,1.0,2.0.
        const bool countsInFractions = numbers.size() == cells.size() && numbers.size() >= 3 && numbers[0] == 0 &&
                                       numbers[1] == 1 && numbers.back() + 1 == static_cast<double>(numbers.size()) &&
                                       isSeries(numbers) && evidence.numbersOutOfRange > 0;
        if (onlyCounts || countsInFractions) {
            throw Failure(message("csv_header", "%1: row %2 counts from 0. It could be a sample, or the header that "
                                                "pandas writes. Set workload.dataset.header to true or false.")
                              .arg(file_)
                              .arg(row.line));
        }
        layout_.headerCouldBeSample = false;
        return false;
    }

    void settleWidth(size_t headerWritten) {
        std::vector<std::string>& header = layout_.header;
        if (header.size() + 1 == layout_.width) {
            // R leaves out the name of its index.
            const bool lastIsUnnamed = spec_.readerVersion > 1 && headerWritten == layout_.width;
            header.insert(lastIsUnnamed ? header.end() : header.begin(), "");
        }
        if (!header.empty()) {
            layout_.width = header.size();
            return;
        }
        // The last columns may be empty in most rows.
        const std::vector<CsvRow> rows = layout_.rows.firstRows();
        for (const CsvRow& row : rows) {
            if (row.written == rows.front().written && !layout_.isComment(row)) {
                layout_.width = std::max(layout_.width, row.cells.size());
            }
        }
        if (like_ != nullptr && !rows.empty() && rows.front().written >= like_->width) {
            layout_.width = std::max(layout_.width, like_->width);
        }
    }

    CsvLayout layout_;
    const std::string& file_;
    const TableSpec& spec_;
    const CsvLayout* like_;
    std::vector<CsvRow> firstRows_;
};

} // namespace

CsvLayout CsvLayout::of(const CsvRows& rows, const std::string& file, const TableSpec& spec, const CsvLayout* like) {
    return HeaderSearch(rows, file, spec, like).run();
}

bool CsvLayout::isComment(const CsvRow& row) const {
    const std::string& first = row.cells.front();
    if (!first.starts_with('#') || first.starts_with("# ")) {
        return first.starts_with('#');
    }
    // A sample may begin with #12 or #N/A, and lack its last values.
    const bool isValue = isMissingNumber(first) || first.find_first_of("0123456789") != std::string::npos;
    return row.cells.size() > width || (isValue ? row.written : row.cells.size()) < width;
}

const std::vector<std::string>& usualLabelNames() {
    static const std::vector<std::string> names = {"label", "labels", "target", "class"};
    return names;
}

std::vector<size_t> placesOfName(const std::vector<std::string>& names, const std::string& wanted) {
    const bool exact = std::ranges::count(names, wanted) > 0;
    const std::string loose = lowerCase(visibleText(wanted));
    std::vector<size_t> places;
    for (size_t place = 0; place < names.size(); ++place) {
        if (exact ? names[place] == wanted : lowerCase(names[place]) == loose) {
            places.push_back(place);
        }
    }
    return places;
}

} // namespace paceline
