#include "core/runfile/validation/data_settings.h"

#include "core/support/files.h"

namespace paceline {
namespace {

std::vector<std::string> stdColumnNames(const QStringList& columns) {
    std::vector<std::string> names;
    for (const QString& column : columns) {
        names.push_back(column.toStdString());
    }
    return names;
}

} // namespace

DataSpec dataSpecOf(const DatasetSettings& dataset, const QString& root) {
    DataSpec spec;
    spec.format = dataset.format;
    spec.root = toPath(root);
    spec.sequenceLength = dataset.sequenceLength;
    spec.validationFraction = dataset.validationFraction;
    spec.table.label = dataset.label.toStdString();
    spec.table.columns = stdColumnNames(dataset.columns);
    spec.table.dropColumns = stdColumnNames(dataset.dropColumns);
    spec.table.categoricalColumns = stdColumnNames(dataset.categoricalColumns);
    spec.table.header = dataset.header;
    spec.table.readerVersion = dataset.readerVersion;
    return spec;
}

} // namespace paceline
