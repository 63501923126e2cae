// Module d_algebraic_flipflop8, written by f3hw: "d-algebraic flipflop, 8 bits"
//
// q takes its next state at each clock while en is high. rst is synchronous, and makes q 0.
// Latency: 1 clocks. Interval between samples: 1.
//
// Inputs
//   d[7:0]  "d": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   q[7:0]  "q": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module d_algebraic_flipflop8(rst, d, en, q, clk);
  input rst;
  wire rst;
  input [7:0] d;
  wire [7:0] d;
  input en;
  wire en;
  output [7:0] q;
  reg [7:0] q = 8'h00;
  input clk;
  wire clk;
  wire [11:0] _00_;
  wire [21:0] _01_;
  wire [11:0] _02_;
  wire [21:0] _03_;
  wire [19:0] _04_;
  wire [9:0] _05_;
  wire [11:0] _06_;
  wire [11:0] _07_;
  wire [21:0] _08_;
  wire [11:0] _09_;
  wire [21:0] _10_;
  wire [11:0] _11_;
  wire [21:0] _12_;
  wire [3:0] _add10;
  (* keep = 32'd1 *)
  wire [10:0] _add12;
  wire [8:0] _add33;
  wire [3:0] _add5;
  (* keep = 32'd1 *)
  wire [10:0] _add7;
  wire [20:0] _multiply16;
  wire [20:0] _multiply19;
  wire [20:0] _multiply22;
  wire [20:0] _multiply25;
  wire [20:0] _multiply28;
  wire [8:0] _shift32;
  (* keep = 32'd1 *)
  wire [10:0] _subtract14;
  wire [10:0] _subtract15;
  wire [10:0] _subtract18;
  wire [10:0] _subtract21;
  wire [10:0] _subtract24;
  wire [10:0] _subtract27;
  wire [17:0] _subtract31;
  always @(posedge clk)
    if (rst) q <= 8'h00;
    else if (en) q <= _add33[8:1];
  assign _add5 = d[7:5] + 1'h1;
  assign _add7[10:2] = d + _add5[3];
  assign _add10 = q[7:5] + 1'h1;
  assign _add12[10:2] = q + _add10[3];
  assign { _06_[11], _subtract14 } = 11'h400 - { _add12[10:2], _add10[2:1] };
  assign { _07_[11], _subtract15 } = 11'h400 - { _add7[10:2], _add5[2:1] };
  assign { _08_[21], _multiply16 } = _subtract15 * _subtract15;
  assign { _09_[11], _subtract18 } = 11'h400 - _multiply16[20:10];
  assign { _10_[21], _multiply19 } = _subtract14 * _subtract15;
  assign { _11_[11], _subtract21 } = 11'h400 - _multiply19[20:10];
  assign { _12_[21], _multiply22 } = _subtract18 * _subtract21;
  assign { _00_[11], _subtract24 } = 11'h400 - _subtract14;
  assign { _01_[21], _multiply25 } = _subtract15 * _subtract24;
  assign { _02_[11], _subtract27 } = 11'h400 - _multiply25[20:10];
  assign { _03_[21], _multiply28 } = _multiply22[20:10] * _subtract27;
  assign { _04_[19:18], _shift32, _subtract31[8:0] } = { _multiply28[20:10], 8'h00 } - _multiply28[20:10];
  assign { _05_[9], _add33 } = _shift32 + 1'h1;
  assign _subtract31[17:9] = _shift32;
  assign _add12[1:0] = _add10[2:1];
  assign _add7[1:0] = _add5[2:1];
  assign _06_[10:0] = _subtract14;
  assign _07_[10:0] = _subtract15;
  assign _08_[20:0] = _multiply16;
  assign _09_[10:0] = _subtract18;
  assign _10_[20:0] = _multiply19;
  assign _11_[10:0] = _subtract21;
  assign _12_[20:0] = _multiply22;
  assign _00_[10:0] = _subtract24;
  assign _01_[20:0] = _multiply25;
  assign _02_[10:0] = _subtract27;
  assign _03_[20:0] = _multiply28;
  assign _04_[17:0] = { _shift32, _subtract31[8:0] };
  assign _05_[8:0] = _add33;
endmodule
/* verilator lint_restore */
