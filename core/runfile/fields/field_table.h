#pragma once

#include "core/runfile/fields/field.h"

#include <QCoreApplication>

namespace paceline {

/// Builds the table that fieldTable() returns. The functions that add its rows are in fields_*.cpp.
///
/// To add a setting, call add() where it should appear on the Configure page, and give it a member in core/contract.
class FieldTable {
    Q_DECLARE_TR_FUNCTIONS(paceline::FieldTable)

public:
    FieldTable();

    std::vector<Field> fields;

private:
    using enum FieldType;
    using enum PatchClass;
    using enum WorkloadKind;

    /// The fields that are added after one of these calls appear under its heading. By default they apply to `kinds`,
    /// where an empty list means every kind of workload.
    void beginSection(const char* tab, const char* heading, QList<WorkloadKind> kinds = {});
    void beginAdvancedSection(const char* tab, const char* heading, QList<WorkloadKind> kinds = {});
    /// Appends a row. An integer's maximum starts as that of int32_t.
    Field& add(const char* key, FieldType type, PatchClass patch, const char* label, const char* help);

    void addWorkload();
    void addFineTune();
    void addOwnCode();
    void addWorkloadIdentity();
    void addData();
    void addFineTuneRecords();
    void addDataIntegrity();
    void addLengthAndBatches();
    void addLearningRate();
    void addOptimizer();
    void addPrecisionAndOrder();
    void addOptimizerDetails();
    void addAveraging();
    void addOuterOptimizer();
    void addTransport();
    void addLoadBalancing();
    void addModelParallel();
    void addHosts();
    void addFailureHandling();
    void addRecording();
    void addCheckpoints();
    void addPublishedWeights();

    const QList<WorkloadKind> allWorkloads_ = {};
    const QList<WorkloadKind> engineWorkloads_ = {Model, Python, FineTune}; ///< The engine runs their training loop.
    const QList<WorkloadKind> pythonEngineWorkloads_ = {Python, FineTune};
    const QList<WorkloadKind> userCodeWorkloads_ = {Python, Script};

    FieldSection section_ = {};
    QList<WorkloadKind> sectionKinds_;
};

} // namespace paceline
