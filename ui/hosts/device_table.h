#pragma once

#include "ui/hosts/host_probe.h"
#include "ui/hosts/roster.h"

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QProgressBar;

namespace paceline {

/// A host's devices, each with its load and a tick for whether the run uses it; then its memory and network.
class DeviceTable : public QWidget {
    Q_OBJECT

public:
    DeviceTable();

    /// `blocked` is why nothing can be ticked, if so.
    void display(const RosterHost& host, const HostStatus& status, const QString& blocked);

Q_SIGNALS:
    /// All that the host is to use; perhaps none.
    void chosen(const QStringList& devices);
    void rowsChanged();

private:
    struct Row {
        QCheckBox* tick = nullptr;
        QLabel* about = nullptr;
        QProgressBar* bar = nullptr;
        QLabel* figure = nullptr;
        QLabel* detail = nullptr;

        void showShare(std::optional<double> share, const QString& text) const;
    };

    Row addRow(int line, QWidget* head, const QString& name, QWidget* beside = nullptr);
    void makeGpuRows(const QList<int>& indices);
    void displayCpu(const HostStatus& status);
    void displayGpu(int index, const HostStatus& status);
    void chooseCpuRanks(qsizetype count);

    QGridLayout* grid_;
    QComboBox* ranks_;
    QLabel* automatic_;
    QMap<int, Row> gpus_;
    Row cpu_;
    Row memory_;
    Row network_;
    QStringList devices_; ///< Those shown as ticked.
};

} // namespace paceline
