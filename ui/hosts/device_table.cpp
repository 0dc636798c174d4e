#include "ui/hosts/device_table.h"

#include "core/hosts/gpu_choices.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QProgressBar>
#include <QWheelEvent>

namespace paceline {
namespace {

constexpr int maxGpuRows = 32;
constexpr int gridRowsPerGpu = 2;
/// The box for CPU ranks offers one rank per core, within these limits.
constexpr qsizetype minCpuRanksOffered = 4;
constexpr qsizetype maxCpuRanksOffered = 64;

/// A combo box that ignores the mouse wheel, because scrolling the page must not edit the run file.
class RankCountBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// Returns null if the host hasn't answered yet, or lacks the GPU.
const GpuFacts* findGpuFacts(const HostStatus& status, int index) {
    if (!status.machine) {
        return nullptr;
    }
    const auto gpu = std::ranges::find(status.machine->gpus, index, &GpuFacts::index);
    return gpu == status.machine->gpus.end() ? nullptr : &*gpu;
}

const GpuLoad* findGpuLoad(const HostStatus& status, const GpuFacts* facts) {
    if (!status.load || facts == nullptr) {
        return nullptr;
    }
    const auto isThisGpu = [facts](const GpuLoad& gpu) { return gpu.isGpu(facts->uuid, facts->index); };
    const auto gpu = std::ranges::find_if(status.load->gpus, isThisGpu);
    return gpu == status.load->gpus.end() ? nullptr : &*gpu;
}

QString cudaDeviceName(int index) {
    return QString("cuda:%1").arg(index);
}

/// The devices that `auto` would choose now: every free GPU, or else one CPU rank.
QStringList devicesChosenByAuto(const std::optional<MachineFacts>& machine) {
    if (!machine || !machine->gpuFailure.isEmpty()) {
        return {};
    }
    QStringList freeGpus;
    for (const GpuFacts& gpu : machine->gpus) {
        if (!gpu.busy) {
            freeGpus << cudaDeviceName(gpu.index);
        }
    }
    return freeGpus.isEmpty() ? QStringList{"cpu"} : freeGpus;
}

} // namespace

DeviceTable::DeviceTable()
    : grid_(new QGridLayout(this)), cpuRanksBox_(new RankCountBox),
      autoNote_(makeParagraph(tr("Its devices are chosen at launch: every free GPU, else one CPU rank."), "muted")),
      gpuFailureNote_(makeParagraph({}, "muted")) {
    // The columns are the title, the description, the load bar and the load as text.
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(12);
    grid_->setVerticalSpacing(0);
    grid_->setColumnStretch(1, 1);
    grid_->setColumnMinimumWidth(0, 80);
    grid_->setColumnMinimumWidth(2, 72);
    grid_->setColumnMinimumWidth(3, 76);
    cpuRanksBox_->setObjectName("cpuRanks");
    cpuRanksBox_->setAccessibleName(tr("Ranks on the CPU"));
    cpuRanksBox_->setFocusPolicy(Qt::StrongFocus);
    cpuRanksBox_->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    const int cpuGridRow = gridRowsPerGpu * maxGpuRows; // The rows above are kept free for GPUs.
    auto* cpuBox = new QCheckBox(tr("CPU"));
    cpuBox->setObjectName("cpu");
    cpuRow_ = addRow(cpuGridRow, cpuBox, "cpu", cpuRanksBox_);
    cpuRow_.checkBox = cpuBox;
    memoryRow_ = addRow(cpuGridRow + 1, makeLabel(tr("Memory"), "gauge"), "memory");
    networkRow_ = addRow(cpuGridRow + 2, makeLabel(tr("Network"), "gauge"), "network");
    networkRow_.description->setText(tr("sent and received"));
    autoNote_->setContentsMargins(0, 4, 0, 0);
    grid_->addWidget(autoNote_, cpuGridRow + 3, 0, 1, 4);
    gpuFailureNote_->setObjectName("gpuFailure");
    gpuFailureNote_->setTextFormat(Qt::PlainText);
    gpuFailureNote_->setContentsMargins(0, 4, 0, 0);
    setTone(gpuFailureNote_, "danger");
    grid_->addWidget(gpuFailureNote_, cpuGridRow + 4, 0, 1, 4);
    connect(cpuBox, &QCheckBox::clicked, this, [this](bool checked) { chooseCpuRanks(checked ? 1 : 0); });
    connect(cpuRanksBox_, &QComboBox::activated, this, [this](int index) { chooseCpuRanks(index + 1); });
}

DeviceTable::Row DeviceTable::addRow(int gridRow, QWidget* title, const QString& name, QWidget* extraWidget) {
    Row row{.description = new ElidedLabel("muted"), .loadBar = new QProgressBar, .loadLabel = makeLabel({})};
    row.description->setObjectName(name + ".about");
    row.loadLabel->setObjectName(name + ".load");
    row.loadBar->setTextVisible(false);
    row.loadBar->setFixedWidth(72);
    row.loadBar->setAccessibleName(tr("Load of %1").arg(title->property("text").toString()));
    grid_->addWidget(title, gridRow, 0);
    if (extraWidget != nullptr) {
        auto* cell = new QHBoxLayout;
        cell->setSpacing(8);
        cell->addWidget(row.description, 1);
        cell->addWidget(extraWidget);
        grid_->addLayout(cell, gridRow, 1);
    } else {
        grid_->addWidget(row.description, gridRow, 1);
    }
    grid_->addWidget(row.loadBar, gridRow, 2);
    grid_->addWidget(row.loadLabel, gridRow, 3, Qt::AlignRight);
    row.loadBar->hide();
    return row;
}

void DeviceTable::Row::showLoad(Figure fraction, const QString& text) const {
    loadBar->setVisible(fraction.has_value());
    loadBar->setValue(static_cast<int>(std::lround(100 * std::clamp(fraction.value_or(0), 0.0, 1.0))));
    loadLabel->setText(text);
}

void DeviceTable::display(const ListedHost& host, const HostStatus& status, const QString& readOnlyReason) {
    const bool isAuto = host.isInRun() && host.devices.isEmpty();
    tickedDevices_ = isAuto ? devicesChosenByAuto(status.machine) : host.devices;
    const QString gpuFailure = status.machine ? status.machine->gpuFailure : QString();
    autoNote_->setVisible(isAuto && gpuFailure.isEmpty());
    gpuFailureNote_->setText(tr("nvidia-smi failed: %1. Repair the driver, or tick only the CPU.").arg(gpuFailure));
    gpuFailureNote_->setVisible(!gpuFailure.isEmpty());
    const QList<int> gpuIndices = gpuIndicesToShow(status);
    if (gpuIndices != gpuRows_.keys()) {
        rebuildGpuRows(gpuIndices);
    }
    for (const int index : gpuIndices) {
        displayGpu(index, status);
    }
    displayCpu(status);
    for (QCheckBox* box : findChildren<QCheckBox*>()) {
        box->setEnabled(readOnlyReason.isEmpty());
        box->setToolTip(plainToolTip(readOnlyReason));
        box->setAccessibleName(tr("Use %1 of %2").arg(box->text(), host.connection.name));
    }
    cpuRanksBox_->setEnabled(readOnlyReason.isEmpty());
    displayMemoryAndNetwork(status);
}

/// A GPU has a row if the host has it, or if the run file names it. Until the host has answered, no row is removed.
QList<int> DeviceTable::gpuIndicesToShow(const HostStatus& status) const {
    QList<int> indices;
    if (status.machine) {
        for (const GpuFacts& gpu : status.machine->gpus) {
            indices << gpu.index;
        }
    } else {
        indices = gpuRows_.keys();
    }
    for (const QString& device : tickedDevices_.filter("cuda:")) {
        indices << device.section(':', 1).toInt();
    }
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    return indices.mid(0, maxGpuRows);
}

void DeviceTable::rebuildGpuRows(const QList<int>& indices) {
    // The click on an old row may still be running, so its widgets are deleted later. They lose their names at once.
    for (const Row& row : std::as_const(gpuRows_)) {
        for (QWidget* widget : QWidgetList{row.checkBox, row.description, row.loadBar, row.loadLabel, row.details}) {
            widget->hide();
            widget->setObjectName("");
            widget->deleteLater();
        }
    }
    gpuRows_.clear();
    for (const int index : indices) {
        const QString device = cudaDeviceName(index);
        const int gridRow = gridRowsPerGpu * static_cast<int>(gpuRows_.size());
        auto* box = new QCheckBox(device);
        box->setObjectName(device);
        Row row = addRow(gridRow, box, device);
        row.checkBox = box;
        row.details = new ElidedLabel("muted");
        row.details->setObjectName(device + ".detail");
        grid_->addWidget(row.details, gridRow + 1, 1, 1, 3);
        gpuRows_[index] = row;
        connect(box, &QCheckBox::clicked, this, [this, device](bool checked) { chooseGpu(device, checked); });
    }
    Q_EMIT rowsChanged();
}

void DeviceTable::displayGpu(int index, const HostStatus& status) {
    const Row& row = gpuRows_[index];
    const auto* facts = findGpuFacts(status, index);
    const auto* load = findGpuLoad(status, facts);
    const bool isMissing = status.machine && status.machine->gpuFailure.isEmpty() && facts == nullptr;
    const bool isBusy = facts != nullptr && facts->busy;
    const QString model = facts != nullptr ? facts->name : QString();
    const Figure utilization = load != nullptr ? load->use : std::nullopt;
    row.checkBox->setChecked(tickedDevices_.contains(cudaDeviceName(index)));
    row.description->setText(isMissing ? tr("The host has no such GPU.") : model);
    setTone(row.description, isMissing ? "danger" : "");
    row.showLoad(utilization, percentText(utilization));

    QStringList details;
    if (load != nullptr) {
        details << tr("%1 of %2").arg(bytesText(load->memoryBytes), bytesText(load->totalMemoryBytes));
        details << tr("%1 W").arg(countText(load->watts));
        details << tr("%1 °C").arg(countText(load->celsius));
    } else if (facts != nullptr && status.load) {
        details << tr("load not reported");
    }
    if (isBusy) {
        details << tr("in use by %1").arg(wording(gpuUsers(*facts)));
    }
    row.details->setText(details.join(" · "));
    row.details->setToolTip(plainToolTip(row.details->text()));
    row.details->setVisible(!details.isEmpty());
    setTone(row.details, isBusy ? "warning" : "");
}

void DeviceTable::displayCpu(const HostStatus& status) {
    const qsizetype coreCount = status.machine ? std::ssize(status.machine->cores) : 0;
    const QString processor = status.machine ? status.machine->processor : QString();
    const QStringList cpuRanks = tickedDevices_.filter("cpu");
    QString description;
    if (coreCount == 1) {
        description = tr("1 core · %1").arg(processor);
    } else if (coreCount > 1) {
        description = tr("%1 cores · %2").arg(countText(static_cast<double>(coreCount)), processor);
    }
    cpuRow_.checkBox->setChecked(!cpuRanks.isEmpty());
    cpuRow_.description->setText(description);
    cpuRow_.description->setToolTip(plainToolTip(description));
    const Figure utilization = status.load ? Figure(status.load->cpu) : std::nullopt;
    cpuRow_.showLoad(utilization, percentText(utilization));

    const qsizetype ranksOffered =
        std::max(cpuRanks.size(), std::clamp(coreCount, minCpuRanksOffered, maxCpuRanksOffered));
    for (int ranks = cpuRanksBox_->count() + 1; ranks <= ranksOffered; ++ranks) {
        cpuRanksBox_->addItem(ranks == 1 ? tr("1 rank") : tr("%1 ranks").arg(ranks));
    }
    const int currentIndex = static_cast<int>(cpuRanks.size()) - 1;
    if (currentIndex != cpuRanksBox_->currentIndex()) {
        cpuRanksBox_->setCurrentIndex(currentIndex);
    }
    cpuRanksBox_->setToolTip(plainToolTip(cpuRanks.join(", ")));
    cpuRanksBox_->setVisible(!cpuRanks.isEmpty());
}

void DeviceTable::displayMemoryAndNetwork(const HostStatus& status) {
    const Figure totalBytes = status.machine ? Figure(status.machine->memoryBytes) : std::nullopt;
    if (!status.load) {
        memoryRow_.description->setText(totalBytes ? bytesText(totalBytes) : QString());
        memoryRow_.showLoad({}, percentText({}));
        networkRow_.showLoad({}, bytesText({}));
        return;
    }
    const auto usedBytes = static_cast<double>(status.load->memoryBytes);
    const Figure usedFraction = totalBytes && *totalBytes > 0 ? Figure(usedBytes / *totalBytes) : std::nullopt;
    memoryRow_.description->setText(tr("%1 of %2").arg(bytesText(usedBytes), bytesText(totalBytes)));
    memoryRow_.showLoad(usedFraction, percentText(usedFraction));
    networkRow_.showLoad({}, tr("%1/s").arg(bytesText(status.load->networkBytesPerSecond)));
}

void DeviceTable::chooseGpu(const QString& device, bool isUsed) {
    QStringList devices = tickedDevices_;
    devices.removeAll(device);
    if (isUsed) {
        devices << device;
    }
    Q_EMIT chosen(devices);
}

/// Adds or removes CPU ranks at the end. The first ones stay as they are, as they may be pinned to cores.
void DeviceTable::chooseCpuRanks(qsizetype count) {
    QStringList devices;
    qsizetype keptRanks = 0;
    for (const QString& device : std::as_const(tickedDevices_)) {
        if (!device.contains("cpu")) {
            devices << device;
        } else if (keptRanks < count) {
            devices << device;
            ++keptRanks;
        }
    }
    Q_EMIT chosen(devices + QStringList(count - keptRanks, "cpu"));
}

} // namespace paceline
