// Module d_lukasiewicz_flipflop8, written by f3hw: "d-lukasiewicz flipflop, 8 bits"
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
module d_lukasiewicz_flipflop8(rst, d, en, q, clk);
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
  wire [8:0] _00_;
  wire [8:0] _01_;
  wire [9:0] _02_;
  wire [8:0] _03_;
  wire [8:0] _04_;
  wire [8:0] _05_;
  wire [9:0] _06_;
  wire [8:0] _add12;
  (* keep = 32'd1 *)
  wire [8:0] _add14;
  wire [8:0] _add6;
  (* keep = 32'd1 *)
  wire [8:0] _add8;
  wire [7:0] _max11;
  wire [7:0] _max16;
  wire [7:0] _min13;
  wire [7:0] _min5;
  wire [7:0] _min7;
  wire signed [8:0] _subtract15;
  (* keep = 32'd1 *)
  wire [7:0] _subtract3;
  wire signed [8:0] _subtract9;
  always @(posedge clk)
    if (rst) q <= 8'h00;
    else if (en) q <= _max16;
  assign { _04_[8], _min5 } = d[7] ? 9'h0ff : { 1'h0, d[6:0], 1'h0 };
  assign _add6 = d + q;
  assign { _05_[8], _min7 } = _add6[8] ? 9'h0ff : { 1'h0, _add6[7:0] };
  assign _add8 = _min5 + _min7;
  assign { _06_[9], _subtract9 } = _add8 - 8'hff;
  assign { _00_[8], _max11 } = _subtract9[8] ? 9'h000 : { 1'h0, _subtract9[7:0] };
  assign _add12 = d + _subtract3;
  assign { _01_[8], _min13 } = _add12[8] ? 9'h0ff : { 1'h0, _add12[7:0] };
  assign _add14 = _max11 + _min13;
  assign { _02_[9], _subtract15 } = _add14 - 8'hff;
  assign { _03_[8], _max16 } = _subtract15[8] ? 9'h000 : { 1'h0, _subtract15[7:0] };
  assign _subtract3 = ~ q;
  assign _05_[7:0] = _min7;
  assign _06_[8:0] = _subtract9;
  assign _00_[7:0] = _max11;
  assign _01_[7:0] = _min13;
  assign _02_[8:0] = _subtract15;
  assign _03_[7:0] = _max16;
  assign _04_[7:0] = _min5;
endmodule
/* verilator lint_restore */
