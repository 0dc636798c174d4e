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

[[noreturn]] void failForMissingColumn(const CsvFile& validation, const std::string& name) {
    validation.failIfEncodingHides(name);
    throw Failure(message("csv_label", "%1 has no column %2, which the training file has. It has %3. Correct it, or "
                                       "name only the training file as the data set's root.")
                      .arg(validation.path())
                      .arg(name)
                      .arg(shortList(validation.names())));
}

/// Finds a column of the training file in the validation file: by name if both have a header, and else by position.
std::optional<size_t> matchingColumn(const CsvFile& train, size_t column, const CsvFile& validation) {
    if (!train.hasHeader() || !validation.hasHeader()) {
        return train.names().size() == validation.names().size() ? std::optional(column) : std::nullopt;
    }
    // Columns that share a name are matched in their order.
    const std::string& name = train.names()[column];
    const std::vector<size_t> inTraining = findColumnsByName(train.names(), name);
    const std::vector<size_t> inValidation = findColumnsByName(validation.names(), name);
    const auto occurrence = static_cast<size_t>(std::ranges::find(inTraining, column) - inTraining.begin());
    return occurrence < inValidation.size() ? std::optional(inValidation[occurrence]) : std::nullopt;
}

/// Runs the steps that csv_table.h lists, and collects their notes.
class TableReader {
public:
    TableReader(const Bytes& train, const TableSpec& spec)
        : spec_(spec), file_(train, spec), label_(chooseLabelColumn(file_, spec)), rows_(file_, label_.column) {
        requireSamples();
        if (file_.layout().headerHasNumbers && !spec.header.has_value()) {
            reading_.notes.push_back(
                message("table_note", "The row %1 is the header.").arg(shortList(file_.layout().header)));
        }
        if (label_.isLastByDefault) {
            reading_.notes.push_back(message("table_note", "The label is the last column, %1.").arg(labelName()));
        }
    }

    /// A file without labels, such as the test.csv of a competition, is not used. Its label column is absent or empty.
    void openValidation(const Bytes& bytes) {
        validationFile_ = std::make_unique<CsvFile>(bytes, spec_, &file_);
        const bool lacksOneColumn = validationFile_->names().size() + 1 == file_.names().size();
        if (const std::optional<size_t> labelColumn = matchingColumn(file_, label_.column, *validationFile_)) {
            validationRows_ = std::make_unique<TableRows>(*validationFile_, *labelColumn);
            if (validationRows_->sampleLines().empty() && !validationRows_->skippedLines().empty()) {
                validationRows_.reset();
            }
        } else if (!lacksOneColumn) {
            failForMissingColumn(*validationFile_, labelName());
        }
        if (!validationRows_) {
            reading_.notes.push_back(message("table_note", "%1 has no labels, so it is not used for validation.")
                                         .arg(bytes.path.filename().string()));
        }
    }

    CsvTable read(std::optional<double> validationFraction) {
        const std::vector<bool> isTrained =
            HoldOut::trainingMask(std::ssize(rows_.sampleLines()), validationRows_ ? std::nullopt : validationFraction);
        const ColumnChoice choice = chooseInputColumns(rows_, spec_, isTrained);
        requireInputs(choice);
        const std::vector<size_t> trainingColumns = columnsInFile(file_, choice.columns);
        rows_.requireUtf8(trainingColumns);

        TableEncoding& encoding = reading_.encoding;
        encoding = {.columns = choice.columns, .labelColumn = labelName(), .classes = chooseClasses()};
        reading_.counters = choice.counters;
        addNotes(droppedColumnNotes(choice));
        addNotes(encodedColumnNotes(choice));

        TableValues values(rows_, encoding, trainingColumns);
        if (!choice.isFromEarlierWeights) {
            values.computeFills(encoding.columns, isTrained);
        }
        addNotes(missingValueNotes(rows_, values, encoding.columns));
        CsvTable table;
        table.train = values.takeSamples(encoding.columns);
        if (validationRows_) {
            table.validation = readValidationSamples();
        }
        table.reading = std::move(reading_);
        return table;
    }

private:
    [[nodiscard]] const std::string& labelName() const { return file_.names()[label_.column]; }

    void addNotes(const std::vector<Message>& notes) { std::ranges::copy(notes, std::back_inserter(reading_.notes)); }

    void requireSamples() const {
        const size_t samples = rows_.sampleLines().size();
        const size_t skipped = rows_.skippedLines().size();
        // If the last column was only taken by default, and is mostly empty, it is probably not the label.
        const bool isLabelInDoubt = label_.isLastByDefault || samples == 0;
        if (isLabelInDoubt && skipped > samples) {
            throw Failure(message("csv_label", "%1: the column %2 is the label, but %3 of %4 rows have no value in "
                                               "it. Name the label's column in workload.dataset.label.")
                              .arg(file_.path())
                              .arg(labelName())
                              .arg(skipped)
                              .arg(skipped + samples));
        }
        if (samples == 0) {
            throw Failure(message("data_empty", "%1 holds no data. Replace or remove it.").arg(file_.path()));
        }
    }

    void requireInputs(const ColumnChoice& choice) const {
        if (!choice.columns.empty()) {
            return;
        }
        std::vector<std::string> otherNames = file_.names();
        otherNames.erase(otherNames.begin() + static_cast<ptrdiff_t>(label_.column));
        throw Failure(message("csv_no_inputs", "%1 has no input left: each of its other columns is dropped, counts the "
                                               "rows, is empty, or holds dates or nearly unique text. They are %2. "
                                               "Name the inputs in workload.dataset.columns.")
                          .arg(file_.path())
                          .arg(shortList(otherNames)));
    }

    /// The classes of the earlier weights keep their numbers, even if the table lacks some of them.
    [[nodiscard]] std::vector<std::string> chooseClasses() const {
        const std::vector<std::string> inTable = rows_.findClasses(spec_.readerVersion);
        const std::vector<std::string>& earlier = spec_.earlier.classes;
        const bool earlierHasAll =
            !inTable.empty() && std::ranges::is_sorted(earlier) && std::ranges::includes(earlier, inTable);
        return earlierHasAll ? earlier : inTable;
    }

    /// The position of each input column in `file`, which is the training file or the validation file.
    [[nodiscard]] std::vector<size_t> columnsInFile(const CsvFile& file, const std::vector<TableColumn>& inputs) const {
        std::vector<size_t> columns;
        for (const TableColumn& input : inputs) {
            const std::optional<size_t> column =
                &file == &file_ ? input.index : matchingColumn(file_, input.index, file);
            if (!column) {
                failForMissingColumn(file, input.name);
            }
            columns.push_back(*column);
        }
        return columns;
    }

    Samples readValidationSamples() {
        const TableEncoding& encoding = reading_.encoding;
        const std::vector<size_t> columns = columnsInFile(*validationFile_, encoding.columns);
        validationRows_->requireUtf8(columns);
        TableValues values(*validationRows_, encoding, columns);
        addNotes(missingValueNotes(*validationRows_, values, encoding.columns));
        return values.takeSamples(encoding.columns);
    }

    const TableSpec& spec_;
    CsvFile file_; ///< The training file.
    LabelChoice label_;
    TableRows rows_;
    std::unique_ptr<CsvFile> validationFile_;
    std::unique_ptr<TableRows> validationRows_; ///< Null unless there is a validation file with labels.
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
