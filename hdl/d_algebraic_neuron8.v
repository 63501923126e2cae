// Module d_algebraic_neuron8, written by f3hw: "d-algebraic neuron, Q = 0.97, 8 bits"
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
module d_algebraic_neuron8(x, y, clk);
  input [7:0] x;
  wire [7:0] x;
  output [7:0] y;
  reg [7:0] y = 8'h00;
  input clk;
  wire clk;
  wire [21:0] _00_;
  wire [11:0] _01_;
  wire [27:0] _02_;
  wire [15:0] _03_;
  wire [22:0] _04_;
  wire [19:0] _05_;
  wire [9:0] _06_;
  wire [21:0] _07_;
  wire [21:0] _08_;
  wire [19:0] _add19;
  wire [8:0] _add27;
  wire [3:0] _add4;
  (* keep = 32'd1 *)
  wire [10:0] _add6;
  (* keep = 32'd1 *)
  wire [26:0] _chain13;
  (* keep = 32'd1 *)
  wire [21:0] _chain15;
  reg [20:0] _multiply16 = 21'h000000;
  reg [20:0] _multiply22 = 21'h000000;
  reg [20:0] _multiply9 = 21'h000000;
  reg [4:0] _shift14_3 = 5'h00;
  reg [9:0] _shift20_3 = 10'h000;
  wire [8:0] _shift26;
  reg [10:0] _subtract11_3 = 11'h000;
  reg [10:0] _subtract11_4 = 11'h000;
  reg [10:0] _subtract15_4 = 11'h000;
  reg [10:0] _subtract21_4 = 11'h000;
  reg [10:0] _subtract21_5 = 11'h000;
  wire [17:0] _subtract25;
  (* keep = 32'd1 *)
  wire [10:0] _subtract8;
  reg [10:0] _subtract8_1 = 11'h000;
  reg [10:0] _subtract8_2 = 11'h000;
  always @(posedge clk)
    _subtract8_1 <= _subtract8;
  always @(posedge clk)
    _subtract8_2 <= _subtract8_1;
  assign _add4 = x[7:5] + 1'h1;
  assign _add6[10:2] = x + _add4[3];
  assign { _01_[11], _subtract8 } = 11'h400 - { _add6[10:2], _add4[2:1] };
  assign { _02_[27], _chain13 } = { 11'h400, _subtract8_2, 5'h00 } - { _multiply9[20:10], 5'h00, _subtract8_2 };
  assign { _03_[15], _add19[19:5] } = _subtract8_2[10:5] + _chain13[14:0];
  assign { _04_[22], _chain15 } = 22'h200400 - { _shift20_3, 6'h00, _shift14_3 };
  assign { _05_[19:18], _shift26, _subtract25[8:0] } = { _multiply22[20:10], 8'h00 } - _multiply22[20:10];
  assign { _06_[9], _add27 } = _shift26 + 1'h1;
  assign _07_ = _subtract8_1 * _subtract8_1;
  assign _08_ = _subtract11_4 * _subtract15_4;
  assign _00_ = _multiply16[20:10] * _subtract21_5;
  always @(posedge clk)
    _multiply9 <= _07_[20:0];
  always @(posedge clk)
    _shift14_3 <= _chain13[14:10];
  always @(posedge clk)
    _shift20_3 <= _add19[19:10];
  always @(posedge clk)
    _subtract11_3 <= _chain13[26:16];
  always @(posedge clk)
    _subtract11_4 <= _subtract11_3;
  always @(posedge clk)
    _subtract15_4 <= _chain15[10:0];
  always @(posedge clk)
    _multiply16 <= _08_[20:0];
  always @(posedge clk)
    _subtract21_4 <= _chain15[21:11];
  always @(posedge clk)
    _subtract21_5 <= _subtract21_4;
  always @(posedge clk)
    _multiply22 <= _00_[20:0];
  always @(posedge clk)
    y <= _add27[8:1];
  assign _subtract25[17:9] = _shift26;
  assign _add6[1:0] = _add4[2:1];
  assign _add19[4:0] = _subtract8_2[4:0];
  assign _01_[10:0] = _subtract8;
  assign _02_[26:0] = _chain13;
  assign _03_[14:0] = _add19[19:5];
  assign _04_[21:0] = _chain15;
  assign _05_[17:0] = { _shift26, _subtract25[8:0] };
  assign _06_[8:0] = _add27;
endmodule
/* verilator lint_restore */
