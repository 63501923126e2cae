// One executable for both kinds of run, so that the core is compiled once:
//   simulation           cocotb's main loop
//   simulation --bulk    stimulus.bin through the core into response.bin, as fast as it goes
#define main cocotb_main
#include "cocotb_main.cpp"
#undef main

#include <algorithm>
#include <cstring>

static const size_t STIMULUS_BYTES = {{ stimulus_bytes }}, RESPONSE_BYTES = {{ response_bytes }};

template <class Port> static void drive(Port &port, const char *record, size_t bytes) {
    std::memcpy(&port, record, std::min(sizeof port, bytes));
}

template <class Port> static void emit(const Port &port, FILE *file) {
    char record[RESPONSE_BYTES] = {};
    std::memcpy(record, &port, std::min(sizeof port, RESPONSE_BYTES));
    fwrite(record, RESPONSE_BYTES, 1, file);
}

static void set_clock(Vtop &core, int level) {
    core.clk = level;
    core.eval();
#if VM_TRACE
    tfp->dump(main_time += 5);
#endif
}

static void bulk(Vtop &core, FILE *stimulus, FILE *response) {
    char record[STIMULUS_BYTES];
    auto next = [&] { return fread(record, STIMULUS_BYTES, 1, stimulus) == 1; };
{% if core.interface == "axis" %}
    core.rst = 1;
    set_clock(core, 0);
    set_clock(core, 1);
    core.rst = 0;
    core.m_axis_tready = 1;
    bool offering = next();
    long in_flight = 0;
    for (long idle = 0; (offering || in_flight > 0) && idle < {{ 4 * (core.latency + core.interval) }}; idle++) {
        core.s_axis_tvalid = offering;
        if (offering) drive(core.s_axis_tdata, record, STIMULUS_BYTES);
        set_clock(core, 0);
        if (core.m_axis_tvalid && in_flight > 0) emit(core.m_axis_tdata, response), in_flight--, idle = 0;
        if (offering && core.s_axis_tready) offering = next(), in_flight++;
        set_clock(core, 1);
    }
{% elif core.interface == "bare" %}
    for (long edges = 1, samples = 0; edges < samples + {{ core.latency }} || !feof(stimulus); edges++) {
        if (next()) drive(core.x, record, STIMULUS_BYTES), samples++;
        set_clock(core, 0);
        set_clock(core, 1);
        if (edges >= {{ core.latency }} && edges < samples + {{ core.latency }}) emit(core.y, response);
    }
{% else %}
    while (next()) {
{% for port in core.input_ports %}
        drive(core.{{ port }}, record + {{ 4 * loop.index0 }}, 4);
{% endfor %}
        set_clock(core, 0);
        set_clock(core, 1);
        emit(core.q, response);
    }
{% endif %}
    set_clock(core, 0);
}

int main(int argc, char **argv) {
    if (argc != 2 || std::strcmp(argv[1], "--bulk")) return cocotb_main(argc, argv);
    FILE *stimulus = fopen("stimulus.bin", "rb"), *response = fopen("response.bin", "wb");
    if (!stimulus || !response) return perror("error"), 1;
    Vtop core("");
#if VM_TRACE
    Verilated::traceEverOn(true);
    core.trace(tfp = new verilated_trace_t, 99);
    tfp->open("dump.vcd");
#endif
    bulk(core, stimulus, response);
    core.final();
#if VM_TRACE
    tfp->close();
#endif
    return ferror(response) || fclose(response) ? perror("error"), 1 : 0;
}
