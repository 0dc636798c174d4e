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

/// So many numbers that count up, or just rise, are unlikely to do so by chance.
constexpr size_t convincingSeriesLength = 5;

std::vector<double> numbersAmong(const std::vector<std::string>& cells) {
    std::vector<double> numbers;
    for (const std::string& cell : cells) {
        const CellNumber number(cell);
        if (number.isNumber()) {
            numbers.push_back(number.likelyValue());
        }
    }
    return numbers;
}

/// How many cells count up by one from `first`, whatever stands between them.
size_t countingCells(const std::vector<std::string>& cells, size_t first) {
    size_t next = first;
    for (const std::string& cell : cells) {
        if (cell == std::to_string(next)) {
            ++next;
        }
    }
    return next - first;
}

/// Whether the numbers could be column names such as years or wavelengths. They must rise, and if they are few, they
/// must rise in equal steps.
bool isRisingSeries(const std::vector<double>& numbers) {
    if (numbers.size() < 2 || std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end()) {
        return false;
    }
    const double firstStep = numbers[1] - numbers[0];
    const auto isOtherStep = [&](double from, double to) { return to - from != firstStep; };
    return numbers.size() >= convincingSeriesLength ||
           std::ranges::adjacent_find(numbers, isOtherStep) == numbers.end();
}

/// Whether a row that has numbers differs from the rows below it in a way that only a header would.
bool isUnlikeSamples(const std::vector<std::string>& cells, const RowEvidence& evidence) {
    if (evidence.wordsSeenBelow > 0) {
        return false;
    }
    const std::vector<double> numbers = numbersAmong(cells);
    const bool hasNames = evidence.wordsAboveNumbers + evidence.wordsAboveCategories > 0;
    const bool isAboveIndex = cells.front().empty() && evidence.firstColumnIsUnique && isRisingSeries(numbers);
    // pd.concat of inputs and labels, side by side, counts from 0 again for the labels.
    const size_t counting = countingCells(cells, 0);
    const bool restartsAtLabel = counting + 1 == numbers.size() && cells.back() == "0";
    const bool numbersCount = counting == numbers.size() || restartsAtLabel;
    if (numbersCount) {
        const bool countsAboveFractions = counting >= 2 && evidence.integersAboveNonIntegers > 0;
        return hasNames || isAboveIndex || countsAboveFractions;
    }
    const bool hasNamesAndSeries = hasNames && isRisingSeries(numbers);
    return isAboveIndex || hasNamesAndSeries;
}

/// A spreadsheet may have saved pandas' header as 0.0,1.0,2.0.
bool countsInFractions(const std::vector<std::string>& cells) {
    const std::vector<double> numbers = numbersAmong(cells);
    return numbers.size() == cells.size() && numbers.size() >= 3 && numbers[0] == 0 && numbers[1] == 1 &&
           numbers.back() + 1 == static_cast<double>(numbers.size()) && isRisingSeries(numbers);
}

/// Goes down from the top of a table until it meets a sample. The rows above that are titles, comments, the header, and
/// perhaps units. Of several rows that could be the header, the last wins, unless only an earlier one has known names.
class HeaderSearch {
public:
    HeaderSearch(const CsvRows& rows, const std::string& path, const TableSpec& spec, const CsvLayout* trainingLayout)
        : layout_{.rows = rows, .width = rows.usualWidth()}, path_(path), spec_(spec), trainingLayout_(trainingLayout),
          firstRows_(rows.peekRows()) {}

    CsvLayout run() {
        CsvRows ahead = layout_.rows;
        CsvRow row;
        while (ahead.next(row) && acceptAsPreamble(row)) {
            layout_.rows = ahead;
        }
        if (firstShortRow_) {
            layout_.rows = *firstShortRow_;
        }
        if (!layout_.header.empty()) {
            fitWidthToHeader();
        } else if (layout_.width > 1) { // If most rows have a single cell, the file is no table.
            fitWidthToSamples();
        }
        return layout_;
    }

private:
    /// Returns false if `row` is a sample, which ends the search. `layout_.rows` is a cursor at that row.
    bool acceptAsPreamble(const CsvRow& row) {
        const std::vector<std::string>& cells = row.cells;
        const size_t filledCells = cells.size() - static_cast<size_t>(std::ranges::count(cells, ""));
        // A header may lack one name, that of the index.
        const bool isFull = filledCells >= 2 && filledCells + 1 >= layout_.width;
        const bool hasNumbers = !numbersAmong(cells).empty();
        const bool hasOnlyWordsInAllColumns = !hasNumbers && cells.size() == layout_.width;
        if (layout_.isComment(row) && !hasOnlyWordsInAllColumns) {
            return true;
        }
        const bool couldReplaceHeader = hasOnlyWordsInAllColumns && std::ranges::none_of(cells, isMissingCell);
        if (hasHeader() && !couldReplaceHeader) {
            return false;
        }
        const bool couldBeSampleOfWords = !hasNumbers && (isFull || compareWithRowsBelow(row).wordsSeenBelow > 0);
        if (couldBeSampleOfWords && isSampleOfWords(row)) {
            return false;
        }
        const bool couldBeHeader = isFull && (!hasNumbers || isHeaderWithNumbers(row));
        if (couldBeHeader) {
            offerHeader(row, hasNumbers);
            return true;
        }
        if (cells.size() >= layout_.width) {
            return false;
        }
        const bool couldBeShortSample = hasNumbers && (isFull || CellNumber(cells.front()).isNumber());
        if (couldBeShortSample && !firstShortRow_) {
            firstShortRow_ = layout_.rows;
        }
        return true;
    }

    void offerHeader(const CsvRow& row, bool hasNumbers) {
        const bool isUnitsBelowHeader = hasHeader() && hasKnownName(layout_.header) && !hasKnownName(row.cells);
        if (!isUnitsBelowHeader) {
            layout_.header = row.cells;
            layout_.headerLine = row.line;
            layout_.headerHasNumbers = hasNumbers;
            headerWrittenCells_ = row.writtenCells;
        }
        firstShortRow_.reset();
    }

    [[nodiscard]] bool hasHeader() const { return layout_.header.size() >= layout_.width; }

    [[nodiscard]] bool isTrainingHeader(const CsvRow& row) const {
        return trainingLayout_ != nullptr && trainingLayout_->header == row.cells;
    }

    [[nodiscard]] bool trainingFileLacksHeader() const {
        return trainingLayout_ != nullptr && trainingLayout_->header.empty();
    }

    [[nodiscard]] RowEvidence compareWithRowsBelow(const CsvRow& row) const {
        const auto firstBelow = std::ranges::upper_bound(firstRows_, row.line, {}, &CsvRow::line);
        return {row, {firstBelow, firstRows_.end()}};
    }

    /// Whether a cell is a usual name of a label, or a column's name in the settings.
    [[nodiscard]] bool hasKnownName(const std::vector<std::string>& cells) const {
        const auto isInRow = [&](const std::string& name) {
            return !name.empty() && !CellNumber(name).isNumber() && !findColumnsByName(cells, name).empty();
        };
        return isInRow(spec_.label) || std::ranges::any_of(usualLabelNames(), isInRow) ||
               std::ranges::any_of(spec_.columns, isInRow) || std::ranges::any_of(spec_.dropColumns, isInRow) ||
               std::ranges::any_of(spec_.categoricalColumns, isInRow);
    }

    /// Whether a row without a number is a sample. If it isn't, it is a title, the header, or the units.
    [[nodiscard]] bool isSampleOfWords(const CsvRow& row) const {
        if (spec_.header == false) {
            return true;
        }
        if (spec_.readerVersion == 1 || isTrainingHeader(row)) {
            return false;
        }
        const RowEvidence evidence = compareWithRowsBelow(row);
        if (evidence.wordsAboveNumbers > 0) {
            return hasHeader() && evidence.wordsSeenBelow > evidence.wordsAboveNumbers + evidence.wordsAboveCategories;
        }
        if (hasHeader() || trainingFileLacksHeader()) {
            return !evidence.tableHasNumbers || evidence.wordsSeenBelow > 0;
        }
        if (spec_.header == true || hasKnownName(row.cells)) {
            return false;
        }
        return evidence.wordsSeenBelow > evidence.wordsAboveCategories || std::ranges::count(row.cells, "?") > 0;
    }

    /// pandas writes 0,1,2 for columns without names. Such a header shows by counting, and by being unlike the rows.
    bool isHeaderWithNumbers(const CsvRow& row) {
        const std::vector<std::string>& cells = row.cells;
        if (spec_.header == false) {
            return false;
        }
        const size_t counting = countingCells(cells, 0);
        const bool clearlyCountsFromZero = counting >= convincingSeriesLength && counting + 1 >= cells.size();
        if (hasKnownName(cells) || clearlyCountsFromZero) {
            return true;
        }
        if (spec_.readerVersion == 1 || trainingFileLacksHeader()) {
            return spec_.header == true;
        }
        const RowEvidence evidence = compareWithRowsBelow(row);
        const bool clearlyCountsFromOne =
            cells.size() >= convincingSeriesLength && countingCells(cells, 1) == cells.size();
        if (isUnlikeSamples(cells, evidence) || clearlyCountsFromOne) {
            return true;
        }
        const bool onlyCounts = counting == cells.size();
        const bool isOutOfRange = evidence.numbersOutOfRange > 0;
        const bool countsUnlikeSamples = onlyCounts && isOutOfRange;
        if (spec_.header == true || isTrainingHeader(row) || countsUnlikeSamples) {
            layout_.headerCouldBeSample = !isOutOfRange;
            return true;
        }
        const bool couldBeResavedHeader = isOutOfRange && countsInFractions(cells);
        if (onlyCounts || couldBeResavedHeader) {
            throw Failure(message("csv_header", "%1: row %2 counts from 0. It could be a sample, or the header that "
                                                "pandas writes. Set workload.dataset.header to true or false.")
                              .arg(path_)
                              .arg(row.line));
        }
        layout_.headerCouldBeSample = false;
        return false;
    }

    void fitWidthToHeader() {
        std::vector<std::string>& header = layout_.header;
        if (header.size() + 1 == layout_.width) {
            // Either the header ends in an empty cell, or it comes from R, which leaves out the name of its index.
            const bool lastIsUnnamed = spec_.readerVersion > 1 && headerWrittenCells_ == layout_.width;
            header.insert(lastIsUnnamed ? header.end() : header.begin(), "");
        }
        layout_.width = header.size();
    }

    /// The usual width is too small if the last columns are empty in most rows.
    void fitWidthToSamples() {
        const std::vector<CsvRow> rows = layout_.rows.peekRows();
        for (const CsvRow& row : rows) {
            if (row.writtenCells == rows.front().writtenCells && !layout_.isComment(row)) {
                layout_.width = std::max(layout_.width, row.cells.size());
            }
        }
        if (trainingLayout_ != nullptr && !rows.empty() && rows.front().writtenCells >= trainingLayout_->width) {
            layout_.width = std::max(layout_.width, trainingLayout_->width);
        }
    }

    CsvLayout layout_;
    const std::string& path_;
    const TableSpec& spec_;
    const CsvLayout* trainingLayout_;
    std::vector<CsvRow> firstRows_;
    size_t headerWrittenCells_ = 0;
    /// A cursor at a row that has numbers but too few cells. If a header follows, that row is a title. Otherwise it is
    /// a damaged sample, which must be reported rather than skipped.
    std::optional<CsvRows> firstShortRow_;
};

} // namespace

CsvLayout CsvLayout::detect(const CsvRows& rows, const std::string& path, const TableSpec& spec,
                            const CsvLayout* trainingLayout) {
    return HeaderSearch(rows, path, spec, trainingLayout).run();
}

bool CsvLayout::isComment(const CsvRow& row) const {
    const std::string& first = row.cells.front();
    if (!first.starts_with('#')) {
        return false;
    }
    if (first.starts_with("# ") || row.cells.size() > width) {
        return true;
    }
    // A sample may begin with #12 or #N/A, and its last cells may be empty.
    const bool startsWithValue = isMissingNumber(first) || first.find_first_of("0123456789") != std::string::npos;
    const size_t cellCount = startsWithValue ? row.writtenCells : row.cells.size();
    return cellCount < width;
}

const std::vector<std::string>& usualLabelNames() {
    static const std::vector<std::string> names = {"label", "labels", "target", "class"};
    return names;
}

std::vector<size_t> findColumnsByName(const std::vector<std::string>& names, const std::string& wanted) {
    const bool hasExactMatch = std::ranges::count(names, wanted) > 0;
    const std::string wantedInLowerCase = lowerCase(visibleText(wanted));
    std::vector<size_t> columns;
    for (size_t column = 0; column < names.size(); ++column) {
        const bool matches = hasExactMatch ? names[column] == wanted : lowerCase(names[column]) == wantedInLowerCase;
        if (matches) {
            columns.push_back(column);
        }
    }
    return columns;
}

} // namespace paceline
