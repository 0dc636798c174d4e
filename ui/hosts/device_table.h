#pragma once

#include "core/support/number_text.h"
#include "ui/hosts/host_catalog.h"
#include "ui/hosts/host_watcher.h"

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QProgressBar;

namespace paceline {

/// The table in a host's card. Each GPU and the CPU have a row with their load, and a check box that says whether the
/// run uses them. Two more rows show the host's memory and network traffic.
class DeviceTable : public QWidget {
    Q_OBJECT

public:
    DeviceTable();

    /// If `readOnlyReason` isn't empty, nothing can be ticked.
    void display(const ListedHost& host, const HostStatus& status, const QString& readOnlyReason);

Q_SIGNALS:
    /// The user has changed the host's devices. The list is complete, has "cpu" once per CPU rank, and may be empty.
    void chosen(const QStringList& devices);
    /// The rows for the GPUs have been replaced.
    void rowsChanged();

private:
    /// The widgets of one row.
    struct Row {
        QCheckBox* checkBox = nullptr; ///< It is null for memory and network.
        QLabel* description = nullptr;
        QProgressBar* loadBar = nullptr;
        QLabel* loadLabel = nullptr;
        QLabel* details = nullptr; ///< Only a GPU has this second line.

        /// `fraction` is from 0 to 1. The bar is hidden if it is unknown.
        void showLoad(Figure fraction, const QString& text) const;
    };

    /// `name` starts the labels' object names. `extraWidget` goes to the right of the description.
    Row addRow(int gridRow, QWidget* title, const QString& name, QWidget* extraWidget = nullptr);
    [[nodiscard]] QList<int> gpuIndicesToShow(const HostStatus& status) const;
    void rebuildGpuRows(const QList<int>& indices);
    void displayGpu(int index, const HostStatus& status);
    void displayCpu(const HostStatus& status);
    void displayMemoryAndNetwork(const HostStatus& status);
    void chooseGpu(const QString& device, bool isUsed);
    void chooseCpuRanks(qsizetype count);

    QGridLayout* grid_;
    QComboBox* cpuRanksBox_;
    QLabel* autoNote_;
    QLabel* gpuFailureNote_;
    QMap<int, Row> gpuRows_; ///< By the GPU's index.
    Row cpuRow_;
    Row memoryRow_;
    Row networkRow_;
    QStringList tickedDevices_;
};

} // namespace paceline
