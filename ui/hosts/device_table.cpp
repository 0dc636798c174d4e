#include "ui/hosts/device_table.h"

#include "core/support/number_text.h"
#include "ui/widgets/form_parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QJsonArray>
#include <QProgressBar>
#include <QWheelEvent>

namespace paceline {
namespace {

constexpr qsizetype mostGpuRows = 32;
constexpr qsizetype mostCpuRanksOffered = 64;

/// Scrolling the page must not edit the run file.
class RankCountBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

Figure reportedFigure(const QJsonValue& value) {
    return value.isDouble() ? Figure(value.toDouble()) : std::nullopt;
}

QJsonValue gpuNumbered(const QJsonObject& facts, int index) {
    for (const QJsonValue gpu : facts["gpus"].toArray()) {
        if (gpu["index"] == index) {
            return gpu;
        }
    }
    return {};
}

QString cudaName(int index) {
    return QString("cuda:%1").arg(index);
}

/// What auto would choose now.
QStringList automaticDevices(const QJsonObject& machine) {
    QStringList idle;
    for (const QJsonValue gpu : machine["gpus"].toArray()) {
        if (!gpu["busy"].toBool()) {
            idle << cudaName(gpu["index"].toInt());
        }
    }
    return idle.isEmpty() && !machine.isEmpty() ? QStringList{"cpu"} : idle;
}

} // namespace

DeviceTable::DeviceTable()
    : grid_(new QGridLayout(this)), ranks_(new RankCountBox),
      automatic_(makeParagraph(tr("Its devices are chosen at launch: every free GPU, else one CPU rank."), "muted")) {
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(12);
    grid_->setVerticalSpacing(0);
    grid_->setColumnStretch(1, 1);
    grid_->setColumnMinimumWidth(0, 80);
    grid_->setColumnMinimumWidth(2, 72);
    grid_->setColumnMinimumWidth(3, 76);
    ranks_->setObjectName("cpuRanks");
    ranks_->setAccessibleName(tr("Ranks on the CPU"));
    ranks_->setFocusPolicy(Qt::StrongFocus);
    ranks_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    const int below = 2 * mostGpuRows;
    auto* tick = new QCheckBox(tr("CPU"));
    tick->setObjectName("cpu");
    cpu_ = addRow(below, tick, "cpu", ranks_);
    cpu_.tick = tick;
    memory_ = addRow(below + 1, makeLabel(tr("Memory"), "gauge"), "memory");
    network_ = addRow(below + 2, makeLabel(tr("Network"), "gauge"), "network");
    network_.about->setText(tr("sent and received"));
    automatic_->setContentsMargins(0, 4, 0, 0);
    grid_->addWidget(automatic_, below + 3, 0, 1, 4);
    connect(tick, &QCheckBox::clicked, this, [this](bool on) { chooseCpuRanks(on ? 1 : 0); });
    connect(ranks_, &QComboBox::activated, this, [this](int index) { chooseCpuRanks(index + 1); });
}

DeviceTable::Row DeviceTable::addRow(int line, QWidget* head, const QString& name, QWidget* beside) {
    Row row{nullptr, new ElidedLabel("muted"), new QProgressBar, makeLabel({})};
    row.about->setObjectName(name + ".about");
    row.figure->setObjectName(name + ".load");
    row.bar->setTextVisible(false);
    row.bar->setFixedWidth(72);
    row.bar->setAccessibleName(tr("Load of %1").arg(head->property("text").toString()));
    grid_->addWidget(head, line, 0);
    if (beside != nullptr) {
        auto* both = new QHBoxLayout;
        both->setSpacing(8);
        both->addWidget(row.about, 1);
        both->addWidget(beside);
        grid_->addLayout(both, line, 1);
    } else {
        grid_->addWidget(row.about, line, 1);
    }
    grid_->addWidget(row.bar, line, 2);
    grid_->addWidget(row.figure, line, 3, Qt::AlignRight);
    row.bar->hide();
    return row;
}

void DeviceTable::Row::showShare(Figure share, const QString& text) const {
    bar->setVisible(share.has_value());
    bar->setValue(static_cast<int>(std::lround(100 * std::clamp(share.value_or(0), 0.0, 1.0))));
    figure->setText(text);
}

void DeviceTable::makeGpuRows(const QList<int>& indices) {
    for (const Row& row : std::exchange(gpus_, {})) {
        for (QWidget* widget : QWidgetList{row.tick, row.about, row.bar, row.figure, row.detail}) {
            widget->hide();
            widget->setObjectName("");
            widget->deleteLater();
        }
    }
    for (const int index : indices) {
        const QString name = cudaName(index);
        const int line = 2 * static_cast<int>(gpus_.size());
        auto* tick = new QCheckBox(name);
        tick->setObjectName(name);
        Row& row = gpus_[index] = addRow(line, tick, name);
        row.tick = tick;
        row.detail = new ElidedLabel("muted");
        row.detail->setObjectName(name + ".detail");
        grid_->addWidget(row.detail, line + 1, 1, 1, 3);
        connect(tick, &QCheckBox::clicked, this, [this, name](bool on) {
            QStringList devices = devices_;
            devices.removeAll(name);
            Q_EMIT chosen(on ? devices << name : devices);
        });
    }
    Q_EMIT rowsChanged();
}

void DeviceTable::display(const RosterHost& host, const HostStatus& status, const QString& blocked) {
    const bool automatic = host.isUsed() && host.devices.isEmpty();
    devices_ = automatic ? automaticDevices(status.machine) : host.devices;
    automatic_->setVisible(automatic);
    // A GPU that the run names has a row even if the host hasn't told of it.
    QList<int> indices = status.machine.isEmpty() ? gpus_.keys() : QList<int>();
    for (const QJsonValue gpu : status.machine["gpus"].toArray()) {
        indices << gpu["index"].toInt();
    }
    for (const QString& device : devices_.filter("cuda:")) {
        indices << device.section(':', 1).toInt();
    }
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    indices = indices.mid(0, mostGpuRows);
    if (indices != gpus_.keys()) {
        makeGpuRows(indices);
    }
    for (const int index : std::as_const(indices)) {
        displayGpu(index, status);
    }
    displayCpu(status);
    for (QCheckBox* tick : findChildren<QCheckBox*>()) {
        tick->setEnabled(blocked.isEmpty());
        tick->setToolTip(plainTip(blocked));
        tick->setAccessibleName(tr("Use %1 of %2").arg(tick->text(), host.reach.name));
    }
    ranks_->setEnabled(blocked.isEmpty());

    const Figure used = reportedFigure(status.load["memory"]);
    const Figure total = reportedFigure(status.machine["memory"]);
    const Figure share = used && total && *total > 0 ? Figure(*used / *total) : std::nullopt;
    memory_.about->setText(used ? tr("%1 of %2").arg(bytesText(used), bytesText(total))
                                : (total ? bytesText(total) : QString()));
    memory_.showShare(share, percentText(share));
    const Figure traffic = reportedFigure(status.load["network"]);
    network_.showShare({}, traffic ? tr("%1/s").arg(bytesText(traffic)) : bytesText({}));
}

void DeviceTable::displayCpu(const HostStatus& status) {
    const qsizetype cores = status.machine["cores"].toArray().size();
    const QStringList own = devices_.filter("cpu");
    const QString processor = status.machine["processor"].toString();
    cpu_.tick->setChecked(!own.isEmpty());
    cpu_.about->setText(cores == 0   ? QString()
                        : cores == 1 ? tr("1 core · %1").arg(processor)
                                     : tr("%1 cores · %2").arg(countText(static_cast<double>(cores)), processor));
    cpu_.about->setToolTip(plainTip(cpu_.about->text()));
    const Figure use = reportedFigure(status.load["cpu"]);
    cpu_.showShare(use, percentText(use));
    while (ranks_->count() < std::max(own.size(), std::clamp<qsizetype>(cores, 4, mostCpuRanksOffered))) {
        ranks_->addItem(ranks_->count() == 0 ? tr("1 rank") : tr("%1 ranks").arg(ranks_->count() + 1));
    }
    if (const int index = static_cast<int>(own.size()) - 1; index != ranks_->currentIndex()) {
        ranks_->setCurrentIndex(index);
    }
    ranks_->setToolTip(plainTip(own.join(", ")));
    ranks_->setVisible(!own.isEmpty());
}

void DeviceTable::displayGpu(int index, const HostStatus& status) {
    const Row& row = gpus_[index];
    const QJsonValue facts = gpuNumbered(status.machine, index);
    const QJsonValue load = gpuNumbered(status.load, index);
    const bool absent = facts.isNull() && !status.machine.isEmpty();
    row.tick->setChecked(devices_.contains(cudaName(index)));
    row.about->setText(absent ? tr("The host has no such GPU.") : facts["name"].toString());
    setTone(row.about, absent ? "danger" : "");
    row.showShare(reportedFigure(load["use"]), percentText(reportedFigure(load["use"])));
    QStringList details;
    if (load.isNull() && !facts.isNull() && !status.load.isEmpty()) {
        details << tr("load not reported");
    } else if (!load.isNull()) {
        details << tr("%1 of %2")
                       .arg(bytesText(reportedFigure(load["memory"])), bytesText(reportedFigure(load["memory_total"])))
                << tr("%1 W").arg(countText(reportedFigure(load["power"])))
                << tr("%1 °C").arg(countText(reportedFigure(load["temperature"])));
    }
    if (facts["busy"].toBool()) {
        details << tr("in use by %1").arg(facts["users"].toVariant().toStringList().join(", "));
    }
    row.detail->setText(details.join(" · "));
    row.detail->setToolTip(plainTip(row.detail->text()));
    row.detail->setVisible(!details.isEmpty());
    setTone(row.detail, facts["busy"].toBool() ? "warning" : "");
}

/// The first ranks stay as they are, pinned or not.
void DeviceTable::chooseCpuRanks(qsizetype count) {
    QStringList devices;
    for (const QString& device : std::as_const(devices_)) {
        if (!device.contains("cpu") || count-- > 0) {
            devices << device;
        }
    }
    Q_EMIT chosen(devices + QStringList(std::max<qsizetype>(count, 0), "cpu"));
}

} // namespace paceline
