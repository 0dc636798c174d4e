#include "core/runfile/validation/data_settings.h"

#include "core/support/files.h"

#include <QJsonArray>

namespace paceline {
namespace {

std::vector<std::string> columnNamesIn(const QJsonValue& list) {
    std::vector<std::string> names;
    for (const QJsonValue name : list.toArray()) {
        names.push_back(name.toString().toStdString());
    }
    return names;
}

} // namespace

DataSpec dataSpecOf(const QJsonValue& dataset, const QString& root) {
    DataSpec spec;
    spec.format = dataset["format"].toString().toStdString();
    spec.root = toPath(root);
    spec.sequenceLength = dataset["sequence_length"].toInteger(1);
    if (const QJsonValue fraction = dataset["validation_fraction"]; fraction.isDouble()) {
        spec.validationFraction = fraction.toDouble();
    }
    TableSpec& table = spec.table;
    table.label = dataset["label"].toString().toStdString();
    table.columns = columnNamesIn(dataset["columns"]);
    table.dropColumns = columnNamesIn(dataset["drop_columns"]);
    table.categoricalColumns = columnNamesIn(dataset["categorical_columns"]);
    if (const QJsonValue header = dataset["header"]; header.isBool()) {
        table.header = header.toBool();
    }
    table.readerVersion = dataset["reader_version"].toInteger(table.readerVersion);
    return spec;
}

} // namespace paceline
