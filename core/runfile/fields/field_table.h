#pragma once

#include "core/runfile/fields/field.h"

#include <QCoreApplication>

namespace paceline {

/// Builds the table, in the order of the Configure page. Its rows are in fields_*.cpp.
class FieldTable {
    Q_DECLARE_TR_FUNCTIONS(paceline::FieldTable)

public:
    FieldTable();

    std::vector<Field> fields;

private:
    using enum FieldType;
    using enum PatchClass;
    using enum WorkloadKind;

    Field& add(const char* key, FieldType type, PatchClass patch, const char* label, const char* help);
    void addWorkload();
    void addData();
    void addTraining();
    void addAveraging();
    void addModelParallel();
    void addDevices();
    void addArtifacts();

    FieldSection section_ = {};
    QList<WorkloadKind> kinds_; ///< Of the fields that are being added.
};

} // namespace paceline
