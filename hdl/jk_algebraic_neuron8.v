// Module jk_algebraic_neuron8, written by f3hw: "jk-algebraic neuron, Q = 0.2, 8 bits"
//
// A free-running pipeline from x to y.
// Latency: 7 clocks. Interval between samples: 1.
//
// Inputs
//   x[7:0]  "x": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   y[7:0]  "y": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module jk_algebraic_neuron8(x, y, clk);
  input [7:0] x;
  wire [7:0] x;
  output [7:0] y;
  reg [7:0] y = 8'h00;
  input clk;
  wire clk;
  wire [11:0] _00_;
  wire [29:0] _01_;
  wire [18:0] _02_;
  wire [20:0] _03_;
  wire [21:0] _04_;
  wire [20:0] _05_;
  wire [3:0] _add4;
  (* keep = 32'd1 *)
  wire [10:0] _add6;
  reg [10:0] _add6_1 = 11'h000;
  (* keep = 32'd1 *)
  wire [28:0] _chain19;
  (* keep = 32'd1 *)
  wire [17:0] _chain6;
  wire _guard6;
  reg [19:0] _multiply10 = 20'h00000;
  reg [20:0] _multiply13 = 21'h000000;
  reg [19:0] _multiply16 = 20'h00000;
  wire [10:0] _subtract12;
  reg [10:0] _subtract12_4 = 11'h000;
  reg [10:0] _subtract9_2 = 11'h000;
  assign { _01_[29], _chain19 } = { 11'h400, _multiply16[19:10], 8'h00 } - { _add6_1, 8'h00, _multiply16[19:10] };
  assign _guard6 = 1'h0 >> { x, 2'h0 };
  assign { _02_[18], _chain6[17:9], _add6[10:2] } = { _chain19[17:9], 1'h0, x } + { 1'h1, _guard6, 7'h00, _add4[3] };
  assign _03_ = _subtract9_2 * 10'h333;
  assign _04_ = _subtract12_4 * _subtract12_4;
  assign _05_ = _multiply13[20:10] * 10'h35d;
  always @(posedge clk)
    _add6_1 <= { _add6[10:2], _add4[2:1] };
  always @(posedge clk)
    _subtract9_2 <= _chain19[28:18];
  always @(posedge clk)
    _multiply10 <= _03_[19:0];
  always @(posedge clk)
    _subtract12_4 <= _subtract12;
  always @(posedge clk)
    _multiply13 <= _04_[20:0];
  always @(posedge clk)
    _multiply16 <= _05_[19:0];
  always @(posedge clk)
    y <= _chain6[17:10];
  assign _add4 = x[7:5] + 1'h1;
  assign { _00_[11], _subtract12 } = 11'h400 - _multiply10[19:10];
  assign _chain6[8:0] = _add6[10:2];
  assign _add6[1:0] = _add4[2:1];
  assign _00_[10:0] = _subtract12;
  assign _01_[28:0] = _chain19;
  assign _02_[17:0] = { _chain6[17:9], _add6[10:2] };
endmodule
/* verilator lint_restore */
