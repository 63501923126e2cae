// Module d_algebraic_neuron8, written by f3hw: "d-algebraic neuron, Q = 0.97, 8 bits"
//
// A free-running pipeline from x to y.
// Latency: 6 clocks. Interval between samples: 1.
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
  wire [21:0] _01_;
  wire [21:0] _02_;
  wire [11:0] _03_;
  wire [11:0] _04_;
  wire [16:0] _05_;
  wire [11:0] _06_;
  wire [15:0] _07_;
  wire [11:0] _08_;
  wire [19:0] _09_;
  wire [9:0] _10_;
  wire [19:0] _add19;
  wire [8:0] _add27;
  wire [3:0] _add4;
  (* keep = 32'd1 *)
  wire [10:0] _add6;
  reg [20:0] _multiply16 = 21'h000000;
  reg [20:0] _multiply22 = 21'h000000;
  reg [20:0] _multiply9 = 21'h000000;
  wire [4:0] _shift14;
  wire [19:0] _shift18;
  wire [8:0] _shift26;
  wire [10:0] _subtract11;
  reg [10:0] _subtract11_3 = 11'h000;
  wire [10:0] _subtract15;
  reg [10:0] _subtract15_2 = 11'h000;
  reg [10:0] _subtract15_3 = 11'h000;
  wire [10:0] _subtract21;
  reg [10:0] _subtract21_2 = 11'h000;
  reg [10:0] _subtract21_3 = 11'h000;
  reg [10:0] _subtract21_4 = 11'h000;
  wire [17:0] _subtract25;
  (* keep = 32'd1 *)
  wire [10:0] _subtract8;
  reg [10:0] _subtract8_1 = 11'h000;
  always @(posedge clk)
    _subtract8_1 <= _subtract8;
  assign _add4 = x[7:5] + 1'h1;
  assign _add6[10:2] = x + _add4[3];
  assign { _03_[11], _subtract8 } = 11'h400 - { _add6[10:2], _add4[2:1] };
  assign { _04_[11], _subtract11 } = 11'h400 - _multiply9[20:10];
  assign { _05_[16:15], _shift14, _shift18[14:5] } = { _subtract8_1, 5'h00 } - _subtract8_1;
  assign { _06_[11], _subtract15 } = 11'h400 - _shift14;
  assign { _07_[15], _add19[19:5] } = _subtract8_1[10:5] + { _shift14, _shift18[14:5] };
  assign { _08_[11], _subtract21 } = 11'h400 - _add19[19:10];
  assign { _09_[19:18], _shift26, _subtract25[8:0] } = { _multiply22[20:10], 8'h00 } - _multiply22[20:10];
  assign { _10_[9], _add27 } = _shift26 + 1'h1;
  assign _00_ = _subtract8_1 * _subtract8_1;
  assign _01_ = _subtract11_3 * _subtract15_3;
  assign _02_ = _multiply16[20:10] * _subtract21_4;
  always @(posedge clk)
    _multiply9 <= _00_[20:0];
  always @(posedge clk)
    _subtract11_3 <= _subtract11;
  always @(posedge clk)
    _subtract15_2 <= _subtract15;
  always @(posedge clk)
    _subtract15_3 <= _subtract15_2;
  always @(posedge clk)
    _multiply16 <= _01_[20:0];
  always @(posedge clk)
    _subtract21_2 <= _subtract21;
  always @(posedge clk)
    _subtract21_3 <= _subtract21_2;
  always @(posedge clk)
    _subtract21_4 <= _subtract21_3;
  always @(posedge clk)
    _multiply22 <= _02_[20:0];
  always @(posedge clk)
    y <= _add27[8:1];
  assign { _shift18[19:15], _shift18[4:0] } = { _shift14, 5'h00 };
  assign _add19[4:0] = _subtract8_1[4:0];
  assign _subtract25[17:9] = _shift26;
  assign _add6[1:0] = _add4[2:1];
  assign _03_[10:0] = _subtract8;
  assign _04_[10:0] = _subtract11;
  assign _05_[14:0] = { _shift14, _shift18[14:5] };
  assign _06_[10:0] = _subtract15;
  assign _07_[14:0] = _add19[19:5];
  assign _08_[10:0] = _subtract21;
  assign _09_[17:0] = { _shift26, _subtract25[8:0] };
  assign _10_[8:0] = _add27;
endmodule
/* verilator lint_restore */
