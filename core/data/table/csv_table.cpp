#include "core/data/table/csv_table.h"

#include "core/data/formats/hold_out.h"
#include "core/data/table/column_choice.h"
#include "core/data/table/csv_file.h"
#include "core/data/table/table_notes.h"
#include "core/data/table/table_values.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <memory>
#include <utility>

namespace paceline {
namespace {

Failure lacksColumn(const CsvFile& file, const std::string& name) {
    return Failure(message("csv_label", "%1 has no column %2, which the training file has. It has %3. Correct it, or "
                                        "name only the training file as the data set's root.")
                       .arg(file.path())
                       .arg(name)
                       .arg(shortList(file.names())));
}

/// Where a validation file has a column of the training file: by name if both have names, else by place.
std::optional<size_t> matchingColumn(const CsvFile& train, size_t column, const CsvFile& other) {
    if (!train.hasHeader() || !other.hasHeader()) {
        return train.names().size() == other.names().size() ? std::optional(column) : std::nullopt;
    }
    const std::vector<size_t> namesakes = placesOfName(train.names(), train.names()[column]);
    const auto earlier = static_cast<size_t>(std::ranges::find(namesakes, column) - namesakes.begin());
    const std::vector<size_t> places = placesOfName(other.names(), train.names()[column]);
    return earlier < places.size() ? std::optional(places[earlier]) : std::nullopt;
}

class TableReader {
public:
    TableReader(const Bytes& train, const TableSpec& spec)
        : spec_(spec), file_(train, spec), label_(LabelChoice::of(file_, spec)), rows_(file_, label_.column) {
        checkLabelsAreThere();
        if (file_.layout().headerHasNumbers && !spec.header) {
            reading_.notes.push_back(
                message("table_note", "The row %1 is the header.").arg(shortList(file_.layout().header)));
        }
        if (label_.isForBeingLast) {
            reading_.notes.push_back(message("table_note", "The label is the last column, %1.").arg(labelName()));
        }
    }

    void openValidation(const Bytes& bytes) {
        otherFile_ = std::make_unique<CsvFile>(bytes, spec_, &file_);
        if (const std::optional<size_t> label = matchingColumn(file_, label_.column, *otherFile_)) {
            otherRows_ = std::make_unique<TableRows>(*otherFile_, *label);
        } else if (otherFile_->names().size() + 1 != file_.names().size()) {
            throw lacksColumn(*otherFile_, labelName());
        }
        // As the test.csv of a competition.
        if (!otherRows_ || (otherRows_->lines().empty() && !otherRows_->skippedLines().empty())) {
            otherRows_.reset();
            reading_.notes.push_back(message("table_note", "%1 has no labels, so it is not used for validation.")
                                         .arg(bytes.path.filename().string()));
        }
    }

    CsvTable read(std::optional<double> fraction) {
        const std::vector<bool> isTrained =
            HoldOut::trainingMask(std::ssize(rows_.lines()), otherRows_ ? std::nullopt : fraction);
        const ColumnChoice choice = ColumnChoice::of(rows_, spec_, isTrained);
        checkInputsRemain(choice);
        TableEncoding& encoding = reading_.encoding;
        encoding = {choice.columns, labelName(), classes()};
        reading_.counters = choice.counters;
        addNotes(droppedColumnNotes(choice));
        addNotes(encodedColumnNotes(choice));

        CsvTable table;
        TableValues values(rows_, encoding, placesIn(file_));
        if (!choice.isEarlier) {
            values.findFills(encoding.columns, isTrained);
        }
        addNotes(gapNotes(rows_, values, encoding.columns));
        table.train = values.takeSamples(encoding.columns);
        if (otherRows_) {
            TableValues others(*otherRows_, encoding, placesIn(*otherFile_));
            addNotes(gapNotes(*otherRows_, others, encoding.columns));
            table.validation = others.takeSamples(encoding.columns);
        }
        table.reading = std::move(reading_);
        return table;
    }

private:
    [[nodiscard]] const std::string& labelName() const { return file_.names()[label_.column]; }

    void addNotes(const std::vector<Message>& notes) { std::ranges::copy(notes, std::back_inserter(reading_.notes)); }

    void checkLabelsAreThere() const {
        const size_t skipped = rows_.skippedLines().size();
        if (skipped > (label_.isForBeingLast || rows_.lines().empty() ? rows_.lines().size() : SIZE_MAX)) {
            throw Failure(message("csv_label", "%1: the column %2 is the label, but %3 of %4 rows have no value in "
                                               "it. Name the label's column in workload.dataset.label.")
                              .arg(file_.path())
                              .arg(labelName())
                              .arg(skipped)
                              .arg(skipped + rows_.lines().size()));
        }
        if (rows_.lines().empty()) {
            throw Failure(message("data_empty", "%1 holds no data. Replace or remove it.").arg(file_.path()));
        }
    }

    void checkInputsRemain(const ColumnChoice& choice) const {
        if (!choice.columns.empty()) {
            return;
        }
        std::vector<std::string> others = file_.names();
        others.erase(others.begin() + static_cast<ptrdiff_t>(label_.column));
        throw Failure(message("csv_no_inputs", "%1 has no input left: each of its other columns is dropped, counts the "
                                               "rows, is empty, or holds dates or nearly unique text. They are %2. "
                                               "Name the inputs in workload.dataset.columns.")
                          .arg(file_.path())
                          .arg(shortList(others)));
    }

    /// The classes keep their numbers, even if the table no longer has some of them.
    [[nodiscard]] std::vector<std::string> classes() const {
        const std::vector<std::string> own = rows_.classes(spec_.readerVersion);
        const std::vector<std::string>& earlier = spec_.earlier.classes;
        return !own.empty() && std::ranges::is_sorted(earlier) && std::ranges::includes(earlier, own) ? earlier : own;
    }

    [[nodiscard]] std::vector<size_t> placesIn(const CsvFile& file) const {
        std::vector<size_t> places;
        for (const TableColumn& column : reading_.encoding.columns) {
            const std::optional<size_t> place =
                &file == &file_ ? column.index : matchingColumn(file_, column.index, file);
            places.push_back(place ? *place : throw lacksColumn(file, column.name));
        }
        return places;
    }

    const TableSpec& spec_;
    CsvFile file_;
    LabelChoice label_;
    TableRows rows_;
    std::unique_ptr<CsvFile> otherFile_;
    std::unique_ptr<TableRows> otherRows_; ///< Null without labels to validate with.
    TableReading reading_;
};

} // namespace

CsvTable readCsv(const Bytes& train, const TableSpec& spec, const std::optional<Bytes>& validation,
                 std::optional<double> validationFraction) {
    TableReader reader(train, spec);
    if (validation) {
        reader.openValidation(*validation);
    }
    return reader.read(validationFraction);
}

} // namespace paceline
