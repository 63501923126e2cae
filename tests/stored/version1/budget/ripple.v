// Module ripple, written by f3hw: "4 jk-trigonometric neurons in groups"
//
// AXI4-Stream, one sample a beat. tlast travels with its sample. rst is synchronous and active high.
// Fields are padded to bytes: input padding is ignored, and outputs are sign-extended.
// Latency: 1 clocks. Interval between samples: 1.
//
// Inputs
//   s_axis_tdata[7:0]  "a": unsigned, -1.97 + 0.015529411764705882 * code, -1.97 to 1.99
//   s_axis_tdata[15:8]  "b": unsigned, 10.01 + 0.078 * code, 10.01 to 29.9
//
// Outputs
//   m_axis_tdata[8:0]  "y": unsigned, 0.0 + 0.0078125 * code, 0 to 3.99219

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
module ripple(rst, m_axis_tready, s_axis_tdata, s_axis_tlast, s_axis_tvalid, m_axis_tdata, m_axis_tlast, m_axis_tvalid, s_axis_tready, clk);
  input rst;
  wire rst;
  input m_axis_tready;
  wire m_axis_tready;
  input [15:0] s_axis_tdata;
  wire [15:0] s_axis_tdata;
  input s_axis_tlast;
  wire s_axis_tlast;
  input s_axis_tvalid;
  wire s_axis_tvalid;
  output [15:0] m_axis_tdata;
  wire [15:0] m_axis_tdata;
  output m_axis_tlast;
  reg m_axis_tlast = 1'h0;
  output m_axis_tvalid;
  wire m_axis_tvalid;
  output s_axis_tready;
  wire s_axis_tready;
  input clk;
  wire clk;
  wire _00_;
  wire _01_;
  wire [6:0] _02_;
  wire [8:0] _add5;
  reg [8:0] _add5_1 = 9'h000;
  wire _advance;
  wire [5:0] _lookup3;
  reg _valid = 1'h0;
  always @(posedge clk)
    if (rst) _valid <= 1'h0;
    else if (_advance) _valid <= s_axis_tvalid;
  always @(posedge clk)
    if (_advance) _add5_1 <= { _add5[8:3], s_axis_tdata[10:8] };
  always @(posedge clk)
    if (_advance) m_axis_tlast <= s_axis_tlast;
  assign _00_ = ~ _valid;
  assign _advance = m_axis_tready | _00_;
  assign _lookup3[0] = 32'd2258629473 >> s_axis_tdata[7:3];
  assign _lookup3[1] = 32'd2267719040 >> s_axis_tdata[7:3];
  assign _lookup3[2] = 32'd2278344192 >> s_axis_tdata[7:3];
  assign _lookup3[3] = 32'd2280716288 >> s_axis_tdata[7:3];
  assign _lookup3[4] = 32'd2281635840 >> s_axis_tdata[7:3];
  assign _lookup3[5] = 31'h78000000 >> s_axis_tdata[7:3];
  assign { _02_[6], _add5[8:3] } = s_axis_tdata[15:11] + _lookup3;
  assign _01_ = ~ rst;
  assign s_axis_tready = _advance & _01_;
  assign m_axis_tvalid = _valid & _01_;
  assign _add5[2:0] = s_axis_tdata[10:8];
  assign _02_[5:0] = _add5[8:3];
  assign m_axis_tdata = { 7'h00, _add5_1 };
endmodule
/* verilator lint_restore */
